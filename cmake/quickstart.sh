#!/usr/bin/env bash
# From a fresh Debian machine to solved problems. It works for root and, through sudo, for others.
set -euo pipefail

usage() {
  cat <<'USAGE'
Usage: cmake/quickstart.sh [test|build] [--backend=openmp|serial|cuda|hip] [-- CMAKE_OPTIONS]

Installs what is missing, builds build/BACKEND/bin/lytikos and the Python package in
build/BACKEND/python, and solves one LU, one Cholesky and one Helmholtz problem on all cores.
`test` runs the tests instead, and `build` stops after building.

  openmp   The default. One process uses every core, and MPI ranks share the cores out.
  serial   One core for each MPI rank. It uses the distribution's Trilinos, as its users' codes do.
  cuda     NVIDIA GPUs. It builds for the card that nvidia-smi shows.
  hip      AMD GPUs.

A Kokkos in CMAKE_PREFIX_PATH is used if it has the backend. Otherwise openmp, cuda and hip build
one from the distribution's Trilinos source, in LYTIKOS_DEPS (build/deps). LYTIKOS_GPU_ARCH names
another GPU than this machine's, such as ADA89, HOPPER90, BLACKWELL100 or VEGA908.
LYTIKOS_PYTHON names another Python than /usr/bin/python3.
USAGE
}

fail() {
  echo "quickstart.sh: $*" >&2
  exit 2
}

action=solve backend=openmp cmake_options=()
while (($#)); do
  case $1 in
  test | build) action=$1 ;;
  --backend=serial | --backend=openmp | --backend=cuda | --backend=hip) backend=${1#*=} ;;
  -h | --help) usage && exit ;;
  --) cmake_options=("${@:2}") && break ;;
  *) fail "unknown argument '$1'; --help lists them" ;;
  esac
  shift
done

cd "$(dirname "$(realpath "$0")")/.."
deps=$(realpath -m "${LYTIKOS_DEPS:-build/deps}")
program=build/$backend/bin/lytikos
targets=(lytikos-program)
python=${LYTIKOS_PYTHON:-/usr/bin/python3}

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so the equivalents of these must be installed already: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# The first file that matches a pattern under a prefix in CMAKE_PREFIX_PATH, and holds a text.
find_in_prefixes() { # text, patterns
  local prefixes prefix pattern file
  IFS=':;' read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    for pattern in "${@:2}"; do
      while read -r file; do
        grep -l "$1" "$file" && return
      done < <(compgen -G "$prefix/$pattern")
    done
  done
  return 1
}

install_packages() {
  local packages=(g++ cmake ninja-build ccache dpkg-dev pkgconf libopenmpi-dev openmpi-bin
    libopenblas-openmp-dev nlohmann-json3-dev libcairo2-dev fonts-dejavu-core libhdf5-openmpi-dev
    libgtest-dev libcli11-dev libhwloc-dev libyaml-cpp-dev libmetis-dev libsuitesparse-dev
    libkissfft-dev libzip-dev python3-{dev,pip,numpy,scipy,matplotlib})
  # Not every release of Debian has these.
  local optional=() package
  [[ $action == solve ]] ||
    packages+=(python3-{h5py,mpi4py,venv} libblas3 gfortran make git file libscalapack-openmpi-dev
      libzstd-dev)
  [[ $action == solve ]] || optional+=(scalapack-mpi-test python3-segyio)
  if [[ -z $users_kokkos ]]; then
    case $backend in
    serial)
      packages+=(libtrilinos-{kokkos,kokkos-kernels,teuchos}-dev)
      # Tpetra's and Belos's CMake files need the others.
      [[ $action == solve ]] ||
        packages+=(libtrilinos-{tpetra,belos,epetra,aztecoo,xpetra,thyra,epetraext,triutils,rtop}-dev)
      # Likewise for MueLu, which an example uses.
      [[ $action == solve ]] ||
        packages+=(libtrilinos-{muelu,ifpack2,amesos2,stratimikos,intrepid2,teko,anasazi,shylu,ml}-dev
          libtrilinos-{ifpack,zoltan,zoltan2,amesos,galeri,isorropia,trilinosss,shards,sacado}-dev
          libmumps-dev libptscotch-dev libscotch-dev zlib1g-dev)
      ;;
    hip) command -v hipcc >/dev/null || packages+=(hipcc libamdhip64-dev) ;;
    cuda) command -v nvcc >/dev/null || fail "install the CUDA toolkit, and put nvcc on PATH" ;;
    esac
  fi
  install_missing "${packages[@]}"
  for package in "${optional[@]}"; do
    if [[ $(apt-cache show "$package" 2>/dev/null) ]]; then install_missing "$package"; fi
  done
}

# Sets `stack` to the CMake options that find Kokkos, Kokkos Kernels and Teuchos.
prepare_stack() {
  stack=()
  if [[ -n $users_kokkos ]]; then
    echo "Using the Kokkos of $users_kokkos"
    if ! find_in_prefixes Teuchos 'lib*/'{,*/}cmake/TeuchosParameterList/'*Config.cmake' >/dev/null; then
      cmake/stack/build.sh teuchos "$deps"
      stack+=("-DTeuchosParameterList_ROOT=$deps/teuchos")
    fi
    case $backend:${CXX:-} in
    cuda:) stack+=("-DCMAKE_CXX_COMPILER=${users_kokkos%/include/*}/bin/nvcc_wrapper") ;;
    hip:) stack+=(-DCMAKE_CXX_COMPILER=hipcc) ;;
    esac
  elif [[ $backend != serial ]]; then
    cmake/stack/build.sh teuchos "$deps"
    cmake/stack/build.sh "$backend" "$deps"
    stack+=(-C "$deps/$backend/settings.cmake")
  fi
}

# Adds the options that build the Python package for the distribution's Python.
prepare_python() {
  if [[ ! -d $deps/nanobind ]] &&
    ! "$python" -m pip --quiet install --target "$deps/nanobind" nanobind==3.1.0; then
    echo "pip could not get nanobind, so the Python package is left out." >&2
    return
  fi
  targets+=(lytikos_python)
  cat >"$deps/python.cmake" <<SETTINGS
set(LYTIKOS_BUILD_PYTHON ON CACHE BOOL "")
set(Python_EXECUTABLE "$python" CACHE FILEPATH "")
set(nanobind_ROOT "$deps/nanobind/nanobind/cmake" CACHE PATH "")
SETTINGS
  stack+=(-C "$deps/python.cmake")
}

solve_examples() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  # One process takes all cores as threads, or drives one GPU.
  local command=("$program") problem
  if [[ $backend == serial ]]; then
    local cores
    cores=$("$program" info | sed -n 's/.*, cores \([0-9]*\).*/\1/p')
    command=(mpirun -np "$((cores > 0 ? cores : 1))" --bind-to none "$program")
  fi
  for problem in 'lu --n=4000' 'cholesky --n=4000' 'helmholtz --n=64'; do
    printf '\n$ %s\n' "${command[*]} $problem"
    # shellcheck disable=SC2086 # a subcommand and its option
    "${command[@]}" $problem
  done
  [[ ! -d build/$backend/python ]] ||
    printf '\nFor Python: export PYTHONPATH=%s, and run %s\n' "$PWD/build/$backend/python" "$python"
}

users_kokkos=$(find_in_prefixes "^#define KOKKOS_ENABLE_${backend^^}\$" \
  include/{,*/}KokkosCore_config.h) || true
if [[ -z $users_kokkos && $backend =~ cuda|hip ]]; then
  LYTIKOS_GPU_ARCH=$(cmake/stack/gpu-arch.sh "$backend" "$deps")
  export LYTIKOS_GPU_ARCH
  echo "Building for $LYTIKOS_GPU_ARCH. LYTIKOS_GPU_ARCH names another GPU."
fi
install_packages
prepare_stack
prepare_python
cmake --preset "$backend" "${stack[@]}" "${cmake_options[@]}"
case $action in
solve) cmake --build --preset "$backend" --target "${targets[@]}" && solve_examples ;;
build) cmake --build --preset "$backend" ;;
test) cmake --build --preset "$backend" && ctest --preset "$backend" ;;
esac
