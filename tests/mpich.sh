#!/usr/bin/env bash
# Runs the tests under Debian's MPICH, in build/mpich. Run `cmake/quickstart.sh build` first.
# Debian's Tpetra and mpi4py are built on Open MPI, so the first is left out and pip builds the second.
set -euo pipefail
cd "$(dirname "$0")/.."

as_root=(env DEBIAN_FRONTEND=noninteractive)
[[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get -qq install --no-install-recommends libmpich-dev libscalapack-mpich-dev libhdf5-dev

deps=$(realpath -m "${LYTIKOS_DEPS:-build/deps}") build=$PWD/build/mpich
cmake/stack/build.sh teuchos "$deps"
if [[ ! -d $build/environment ]]; then
  /usr/bin/python3 -m venv --system-site-packages "$build/environment"
  MPICC=mpicc.mpich "$build/environment/bin/pip" --quiet install --no-cache-dir --no-binary mpi4py mpi4py==4.1.1
fi
# The tests call mpirun by that name.
mkdir -p "$build/path"
ln -sf "$(command -v mpirun.mpich)" "$build/path/mpirun"

cmake --preset serial -B "$build" -C "$deps/python.cmake" -DMPI_EXECUTABLE_SUFFIX=.mpich \
  -DTeuchosParameterList_ROOT="$deps/teuchos" -DLYTIKOS_BUILD_TRILINOS=OFF -DLYTIKOS_SLOW_TESTS=OFF \
  -DPython_EXECUTABLE="$build/environment/bin/python" -DCMAKE_UNITY_BUILD=ON \
  -DLYTIKOS_SCALAPACK="/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)/libscalapack-mpich.so"
cmake --build "$build" --parallel "$(nproc)"
PATH=$build/path:$PATH ctest --test-dir "$build" --output-on-failure "$@"
