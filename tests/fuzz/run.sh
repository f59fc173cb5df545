#!/usr/bin/env bash
# Fuzzes each parser, or those named, for SECONDS. It needs clang with libFuzzer.
#
#   tests/fuzz/run.sh [SECONDS [hpl|market|boeing|npy|list|table|segy|gathers|raw ...]]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600} parsers=("${@:2}") build=build/fuzz
((${#parsers[@]})) || parsers=(hpl market boeing npy list table segy gathers raw)

cmake --preset serial -B $build -DCMAKE_CXX_COMPILER="${CXX:-clang++}" -DLYTIKOS_BUILD_FUZZERS=ON \
  -DLYTIKOS_BUILD_TESTS=OFF -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g' >/dev/null
cmake --build $build --target fuzzers

cd $build
mkdir -p corpus/{hpl,market,boeing,npy,list,table,segy,gathers,raw}
cp ../../examples/HPL.dat corpus/hpl
cp ../../examples/{machines,topologies}/*.yaml corpus/list
echo '<ParameterList name="a"><Parameter name="n" type="int" value="8"/></ParameterList>' \
  >corpus/list/xml
for kind in 'coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 1D0 -3' \
  'coordinate pattern general\n% a\n2 3 1\n1 3' 'array real skew-symmetric\n3 3\n1\n2.5\nnan'; do
  printf '%%%%MatrixMarket matrix %b\n' "$kind" >"corpus/market/${kind:0:12}"
done
printf 'title\n3 1 1 1\nCSA 2 2 2 0\n(3I2) (2I1) (1P2D8.1)\n 1 3 3\n12\n 1.0D+00 0.1E 01\n2.5 -1.\n' \
  >corpus/boeing/symmetric
printf '\x93NUMPY\1\0\x3A\0%s\n' "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3)}" \
  >corpus/npy/header
printf 'A title\nShot;x;y;z\n1;"2,5";3e1;-4 # one\n' >corpus/table/semicolons
printf '# z y x\n1.500 2 3\n4, 5, 6\n' >corpus/table/blanks
python3 ../../tests/fuzz/model_seeds.py corpus

for parser in "${parsers[@]}"; do
  echo "== $parser (log: $build/$parser.log)"
  status=0 longest=4096
  [[ $parser != segy && $parser != gathers ]] || longest=16384 # SEG-Y's headers alone take 3,600 bytes
  "bin/fuzz-$parser" -max_total_time="$seconds" -timeout=10 -max_len="$longest" "corpus/$parser" \
    >"$parser.log" 2>&1 || status=$?
  tail -n "$((status == 0 ? 1 : 40))" "$parser.log"
  ((status == 0)) || exit "$status"
done
