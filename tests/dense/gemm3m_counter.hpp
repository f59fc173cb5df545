#pragma once

namespace lytikos::test {

/// Those of the host's ZGEMM3M.
inline int host_gemm3m_calls = 0;

}  // namespace lytikos::test
