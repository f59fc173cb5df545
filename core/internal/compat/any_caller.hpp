#pragma once

/// Goes before a KOKKOS_FUNCTION template of which some instances run on the host alone, and call
/// host functions. nvcc would refuse those.
#ifdef __NVCC__
#define LYTIKOS_ANY_CALLER _Pragma("nv_exec_check_disable")
#else
#define LYTIKOS_ANY_CALLER
#endif
