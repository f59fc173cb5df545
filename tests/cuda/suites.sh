#!/usr/bin/env bash
# Runs the tests of build/cuda on the emulator, with an MPI that is not CUDA-aware. Then it runs
# those that exchange messages with an MPI that is. The argument `sample` runs a part of each.
set -euo pipefail
cd "$(dirname "$0")/../.."

case ${1:-} in
sample)
  staged='^(cuda\..*|comm|vendor|sparse.device-costs|scalapack|bindings.c|python.dense|python.distributed)$'
  direct='^(comm|scalapack)$'
  ;;
'')
  staged=.
  direct='^(comm|dense|sparse.ranks|faults|scalapack|bindings.c)$'
  ;;
*) echo "Usage: tests/cuda/suites.sh [sample]" >&2 && exit 2 ;;
esac

LYTIKOS_EMULATOR_AWARE_MPI=0 tests/emulator/run ctest --preset cuda --tests-regex "$staged"
LYTIKOS_EMULATOR_AWARE_MPI=1 tests/emulator/run ctest --preset cuda --tests-regex "$direct"
