#!/usr/bin/env bash
# Builds Teuchos, or Kokkos and Kokkos Kernels, from the distribution's Trilinos source package.
#
#   cmake/stack/build.sh teuchos|openmp|cuda|hip FOLDER
#
# Teuchos, which is built without Kokkos and serves every backend, goes to FOLDER/teuchos. A
# backend goes to FOLDER/BACKEND, with the compiler and flags that its users need in
# FOLDER/BACKEND/settings.cmake. For a GPU, gpu-arch.sh chooses the architecture.
set -euo pipefail

part=$1
mkdir -p "$2"
stack=$(realpath "$2")
here=$(dirname "$(realpath "$0")")
source=$stack/source

# Asks for the source in a private apt folder, so that no system file changes.
fetch_source() {
  [[ -e $source/complete ]] && return
  local apt=$stack/apt codename
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  rm -rf "$apt" "$source"
  mkdir -p "$apt/lists/partial" "$apt/none" "$source"
  # shellcheck disable=SC2016 # apt expands these
  local targets=(apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)')
  {
    "${targets[@]}" "Origin: $(dpkg-vendor --query Vendor)"
    # An image whose lists were cleaned knows no origins.
    "${targets[@]}" --no-release-info "Identifier: Packages" "Release: $codename" "Component: main"
  } | sort -u >"$apt/sources.list"
  local options=(-qq -o "Dir::Etc::sourcelist=$apt/sources.list" -o "Dir::Etc::sourceparts=$apt/none"
    -o "Dir::State::lists=$apt/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
    -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update
  (cd "$apt" && apt-get "${options[@]}" source --download-only trilinos)
  tar -xf "$apt"/trilinos_*.orig.tar.* -C "$source" --strip-components=1
  rm -rf "$apt"
  touch "$source/complete"
}

install_project() { # source folder, prefix, CMake options
  local work=$stack/work log=$stack/last.log
  echo "Building $(basename "$2"): $(basename "$1") (log: $log)"
  rm -rf "$work"
  if ! { cmake -S "$1" -B "$work" -G Ninja -DCMAKE_INSTALL_PREFIX="$2" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:3}" &&
    cmake --build "$work" --target install --parallel "$(nproc)"; } >"$log" 2>&1; then
    tail -n 40 "$log" >&2
    exit 1
  fi
  rm -rf "$work"
}

build_teuchos() {
  [[ -e $stack/teuchos/complete ]] && return
  fetch_source
  # Trilinos looks in the system's folders before the PATH.
  local wrappers=()
  ! command -v mpicxx >/dev/null ||
    wrappers=(-DMPI_C_COMPILER="$(command -v mpicc)" -DMPI_CXX_COMPILER="$(command -v mpicxx)")
  # Options and timers gain nothing from optimization, and the parameter lists compile slowly.
  install_project "$source" "$stack/teuchos" -DCMAKE_BUILD_TYPE=NONE \
    -DCMAKE_CXX_FLAGS="-O0 -DOMPI_SKIP_MPICXX -w" -DTPL_ENABLE_MPI=ON -DTrilinos_ENABLE_Fortran=OFF \
    -DTrilinos_ENABLE_ALL_OPTIONAL_PACKAGES=OFF -DTrilinos_ENABLE_Kokkos=OFF \
    -DTrilinos_ENABLE_TeuchosCore=ON -DTrilinos_ENABLE_TeuchosParameterList=ON \
    -DTrilinos_ENABLE_TeuchosComm=ON "${wrappers[@]}"
  touch "$stack/teuchos/complete"
}

# Prepares a copy of Kokkos for an NVIDIA card that is newer than it. Kokkos compares the card with
# the architecture that nvcc compiled for, so its Ampere build serves once that has the card's flag.
# It also looks up how much shared memory a card keeps when it prefers cache, which is 8 KiB on all.
adapt_kokkos() { # compute capability, folder of the copy
  rm -rf "$2"
  cp -r "$source/packages/kokkos" "$2"
  sed -i -E "s/^(CHECK_CUDA_ARCH\(AMPERE80 +sm_)80/\1$1/" "$2/cmake/kokkos_arch.cmake"
  sed -i "s/case 86:/& case $1:/" "$2/core/src/Cuda/Kokkos_Cuda_BlockSize_Deduction.hpp"
}

build_backend() {
  local prefix=$stack/$part kokkos_source=$source/packages/kokkos compiler flags='' kokkos=() kernels=()
  local arch=host
  [[ $part == openmp ]] || arch=$("$here/gpu-arch.sh" "$part" "$stack")
  local stamp="# For $arch"
  if grep -qsxF "$stamp" "$prefix/settings.cmake"; then return; fi
  rm -rf "$prefix"
  fetch_source
  case $part in
  openmp)
    compiler=$(command -v "${CXX:-g++}")
    kokkos=(-DKokkos_ENABLE_OPENMP=ON)
    ;;
  cuda)
    local capability=${arch##*[A-Z]}
    if ! grep -qiw "$arch" "$kokkos_source/cmake/kokkos_arch.cmake"; then
      kokkos_source=$stack/adapted-kokkos arch=AMPERE80
      adapt_kokkos "$capability" "$kokkos_source"
    fi
    compiler=$source/packages/kokkos/bin/nvcc_wrapper
    flags="-arch=sm_$capability -DKOKKOS_CUDA_HALF_HPP_ -include $stack/cuda13.hpp"
    cp "$here/cuda13.hpp" "$stack"
    kokkos=(-DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON "-DKokkos_ARCH_$arch=ON")
    kernels=(-DKokkosKernels_ENABLE_TPL_CUBLAS=ON -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF)
    ;;
  hip)
    compiler=$(command -v hipcc)
    kokkos=(-DKokkos_ENABLE_HIP=ON "-DKokkos_ARCH_$arch=ON")
    ;;
  esac
  local common=(-DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_FLAGS="$flags")
  install_project "$kokkos_source" "$prefix" "${common[@]}" -DKokkos_ENABLE_SERIAL=ON "${kokkos[@]}"
  install_project "$source/packages/kokkos-kernels" "$prefix" "${common[@]}" -DKokkos_ROOT="$prefix" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkosKernels_ENABLE_TPL_BLAS=ON -DBLAS_LIBRARIES=openblas \
    "${kernels[@]}"
  cat >"$prefix/settings.cmake" <<SETTINGS
$stamp
set(CMAKE_CXX_COMPILER "$compiler" CACHE FILEPATH "")
set(CMAKE_CXX_FLAGS "$flags" CACHE STRING "" FORCE)
set(CMAKE_PREFIX_PATH "$prefix;$stack/teuchos" CACHE PATH "")
SETTINGS
}

case $part in
teuchos) build_teuchos ;;
openmp | cuda | hip) build_backend ;;
*)
  echo "build.sh: '$part' is not teuchos, openmp, cuda or hip" >&2
  exit 2
  ;;
esac
