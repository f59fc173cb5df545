#pragma once

#include <lytikos/comm/exchange.hpp>
#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/sparse/krylov.hpp>

namespace lytikos {

/// From this rank's entries of A and of Aᵀ, as RowBlock takes them. Null if the matrix needs no
/// scaling, or cannot be helped by it. Collective.
template <class Scalar, class Exec>
std::shared_ptr<const OperatorScales<Exec>> find_scales(
    const Exec& exec, const Communicator& comm, const Shares& rows,
    const std::vector<MatrixEntry<Scalar>>& entries,
    const std::vector<MatrixEntry<Scalar>>& mirrored, bool symmetric);

}  // namespace lytikos
