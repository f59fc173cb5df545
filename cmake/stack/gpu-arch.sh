#!/usr/bin/env bash
# Prints Kokkos's name for the GPU to build for: the one in LYTIKOS_GPU_ARCH, or else this machine's
# first, or else the one for which build.sh last built in FOLDER. It fails, with advice, for a GPU
# that the distribution's Kokkos cannot drive.
#
#   cmake/stack/gpu-arch.sh cuda|hip FOLDER
set -euo pipefail

earlier=$(sed -n 's/^# For //p' "$2/$1/settings.cmake" 2>/dev/null) || true

refuse() {
  echo "$*" >&2
  exit 2
}

refuse_for_sites_kokkos() { # backend, cause
  refuse "$2
Name your site's Kokkos and Kokkos Kernels, or a Trilinos that has them:
  CMAKE_PREFIX_PATH=/path/to/kokkos cmake/quickstart.sh --backend=$1"
}

# The name of a compute capability, such as 90.
nvidia_name() {
  case $1 in
  60 | 61) echo "PASCAL$1" ;;
  70 | 72) echo "VOLTA$1" ;;
  75) echo TURING75 ;;
  80 | 86 | 87) echo "AMPERE$1" ;;
  89) echo ADA89 ;;
  90) echo HOPPER90 ;;
  100 | 103 | 110 | 120 | 121) echo "BLACKWELL$1" ;;
  esac
}

nvidia_arch() {
  local arch=${LYTIKOS_GPU_ARCH:-} capability
  if [[ -n $arch ]]; then
    capability=${arch##*[A-Z]}
    [[ $arch == "$(nvidia_name "$capability")" ]] ||
      refuse "LYTIKOS_GPU_ARCH=$arch is not an NVIDIA architecture, such as AMPERE80, ADA89, HOPPER90 or BLACKWELL100."
  else
    capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
      sed -nE '1s/^([0-9]+)\.([0-9])$/\1\2/p') || true
    [[ -n $capability ]] || echo "nvidia-smi shows no GPU on this machine." >&2
    capability=${capability:-${earlier##*[A-Z]}}
    capability=${capability:-80}
    arch=$(nvidia_name "$capability")
    [[ -n $arch ]] || refuse_for_sites_kokkos cuda "The distribution's Kokkos cannot drive an sm_$capability card."
  fi
  if command -v nvcc >/dev/null && ! grep -qx "sm_$capability" <<<"$(nvcc --list-gpu-code)"; then
    refuse "This nvcc cannot compile for $arch. Put a CUDA toolkit that has sm_$capability on the PATH."
  fi
  echo "$arch"
}

# As in gfx90a. The kernel's driver gives that as 90010, and is there before ROCm is installed.
amd_card() {
  if command -v rocm_agent_enumerator >/dev/null; then
    rocm_agent_enumerator 2>/dev/null | grep -vx gfx000 | sed -n 1p
    return
  fi
  awk '$1 == "gfx_target_version" && $2 > 0 { printf "gfx%d%d%x\n", $2 / 10000, $2 / 100 % 100, $2 % 100; exit }' \
    /sys/class/kfd/kfd/topology/nodes/*/properties 2>/dev/null
}

amd_arch() {
  local card=${LYTIKOS_GPU_ARCH:-$(amd_card)}
  case ${card:-${earlier:-gfx908}} in
  gfx900 | VEGA900) echo VEGA900 ;;
  gfx906 | VEGA906) echo VEGA906 ;;
  gfx908 | VEGA908) echo VEGA908 ;;
  *) refuse_for_sites_kokkos hip "The distribution's Kokkos drives AMD GPUs up to the MI100, and not $card." ;;
  esac
}

case $1 in
cuda) nvidia_arch ;;
hip) amd_arch ;;
*) refuse "gpu-arch.sh: '$1' is not cuda or hip" ;;
esac
