#include "tests/dense/gemm3m_counter.hpp"

#include <cstddef>

#include <dlfcn.h>

/// Stands before the BLAS' own, or in for it.
extern "C" void zgemm3m_(void* op_a, void* op_b, void* m, void* n, void* k, void* alpha, void* a,
                         void* lda, void* b, void* ldb, void* beta, void* c, void* ldc, std::size_t,
                         std::size_t) {
  ++lytikos::test::host_gemm3m_calls;
  void* const own = dlsym(RTLD_NEXT, "zgemm3m_");
  reinterpret_cast<decltype(&zgemm3m_)>(own != nullptr ? own : dlsym(RTLD_NEXT, "zgemm_"))(
      op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1, 1);
}
