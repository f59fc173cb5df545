#pragma once

#include "dense/src/redistribution/box_exchange.hpp"

namespace lytikos {

/// Blends op(from) into `to`. A rank of `comm` that is outside a matrix's grid gives null for it.
/// It checks its arguments. Collective, and waits.
template <class Scalar, class Exec>
void blend_between_grids(const Exec& exec, const Communicator& comm, Op op,
                         const MatrixOn<Scalar, Exec>* from, const MatrixOn<Scalar, Exec>* to,
                         Blend<Scalar> blend);

}  // namespace lytikos
