#!/usr/bin/env bash
# Runs the tests on the Trilinos of Debian unstable, and checks the sources that need Kokkos alone
# against that release's standalone Kokkos. It needs root and mmdebstrap, and makes build/unstable.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1:-} == --inside ]]; then
  cmake/quickstart.sh test --backend=serial -- -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_FLAGS_RELEASE=-O1
  dpkg-query --show libtrilinos-tpetra-dev

  # It cannot be installed beside Trilinos, and no Kokkos Kernels matches it.
  mkdir -p build/kokkos
  (cd build/kokkos && apt-get -qq download libkokkos-dev && dpkg-deb --extract ./*.deb .)
  config=$(find build/kokkos -name KokkosCore_config.h)
  grep 'define KOKKOS_VERSION ' "$config"
  find core comm dense sparse -name '*.cpp' -not -path '*/trilinos/*' -print0 |
    xargs -0 grep -LZE '(compat/blas|compat/spmv)\.hpp|KokkosKernels|cublas_v2|rocblas|oneapi' |
    xargs -0 -n 4 -P "$(nproc)" mpicxx -std=c++20 -fopenmp -fsyntax-only -DOMPI_SKIP_MPICXX \
      -I. -I{core,comm,dense,sparse}/include -isystem "$(dirname "$config")"
  echo "Both stacks pass."
  exit
fi

tree=build/unstable
if [[ ! -x $tree/usr/bin/apt-get ]]; then
  # shellcheck disable=SC2016 # apt expands this
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  # A mirror that is a snapshot needs this machine's rule on old indexes.
  expiry=$(apt-config dump Acquire::Check-Valid-Until)
  mkdir -p build
  mmdebstrap --variant=apt ${expiry:+"--aptopt=$expiry"} unstable "$tree" "$mirror"
fi
mkdir -p "$tree/lytikos"
find "$tree/lytikos" -mindepth 1 -maxdepth 1 -not -name build -exec rm -rf {} +
git ls-files -z | xargs -0 cp --parents --preserve=mode,timestamps --target-directory="$tree/lytikos"
cp /etc/hosts "$tree/etc"
# That tree lacks this machine's settings of pip.
[[ ! -d build/deps/nanobind ]] || cp --recursive --parents build/deps/nanobind "$tree/lytikos"
# The mounts end with the namespace.
unshare --mount bash -ec "for each in dev proc sys; do mount --rbind /\$each $tree/\$each; done
  chroot $tree env PATH=/usr/sbin:/usr/bin /lytikos/tests/newer-stacks.sh --inside"
