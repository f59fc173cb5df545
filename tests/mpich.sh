#!/usr/bin/env bash
# Runs the tests under Debian's MPICH, in build/mpich. Its arguments go to ctest. Run
# `cmake/quickstart.sh build --backend=serial` first. Debian builds Tpetra, Teuchos and mpi4py on
# Open MPI, so the first is left out and the others get copies of their own.
set -euo pipefail
cd "$(dirname "$0")/.."

as_root=(env DEBIAN_FRONTEND=noninteractive)
[[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get -qq install --no-install-recommends libmpich-dev libscalapack-mpich-dev libhdf5-dev

build=$PWD/build/mpich
mkdir -p "$build/path"
for tool in mpicc mpicxx mpif90 mpifort mpiexec mpirun; do
  ln -sf "$(command -v "$tool.mpich")" "$build/path/$tool"
done
ln -sf "$(command -v hydra_pmi_proxy)" "$build/path" # which mpiexec expects beside itself
libraries=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
ln -sf "$libraries/libmpich.so.12" "$build/path/libmpi.so.12" # the name that mpi4py asks for
export LD_LIBRARY_PATH=$build/path MPI4PY_MPIABI=mpich PATH=$build/path:$PATH

cmake/stack/build.sh teuchos "$build/deps"
if [[ ! -d $build/environment ]]; then
  /usr/bin/python3 -m venv --system-site-packages "$build/environment"
  "$build/environment/bin/pip" --quiet install mpi4py==4.1.1
fi
cmake --preset serial -B "$build" -C "${LYTIKOS_DEPS:-build/deps}/python.cmake" \
  -DPython_EXECUTABLE="$build/environment/bin/python" -DHDF5_PREFER_PARALLEL=OFF \
  -DTeuchosParameterList_ROOT="$build/deps/teuchos" -DLYTIKOS_BUILD_TRILINOS=OFF \
  -DLYTIKOS_SCALAPACK="$libraries/libscalapack-mpich.so" \
  -DLYTIKOS_SLOW_TESTS=OFF -DCMAKE_UNITY_BUILD=ON
cmake --build "$build" --parallel "$(nproc)"

cc -shared -fPIC tests/harness/yield.c -o "$build/yield.so"
LD_PRELOAD=$build/yield.so ctest --test-dir "$build" --output-on-failure "$@"
