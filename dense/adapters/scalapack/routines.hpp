#pragma once

#include "dense/adapters/scalapack/call.hpp"

namespace lytikos::scalapack {

/// Does what a call with good arguments asks, and returns its `info`. Collective.
template <class Scalar>
int perform(const Call& call);

}  // namespace lytikos::scalapack
