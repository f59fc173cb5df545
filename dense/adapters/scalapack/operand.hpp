// A submatrix of the program's, where the backend computes.
#pragma once

#include "dense/adapters/resident.hpp"
#include "dense/adapters/scalapack/call.hpp"
#include "dense/adapters/scalapack/context.hpp"

namespace lytikos::scalapack {

template <class Scalar>
Resident<Scalar> resident(const Distribution& distribution, const Operand& operand) {
  const Index rows = distribution.rows().local_size();
  const Index columns = distribution.columns().local_size(), stride = operand.whole->stride;
  if (rows == 0 || columns == 0)
    return {distribution, Tile<Scalar>::contiguous(nullptr, rows, columns)};
  const Index corner = whole_rows(operand).local(operand.top - 1) +
                       whole_columns(operand).local(operand.left - 1) * stride;
  return {distribution, {static_cast<Scalar*>(operand.data) + corner, rows, columns, stride}};
}

/// For an operand that starts with a block, and has square ones. Collective.
template <class Scalar>
Resident<Scalar> resident(const Operand& x) {
  const Blocking blocking{x.whole->row_block, whole_rows(x).owner(x.top - 1),
                          whole_columns(x).owner(x.left - 1)};
  return resident<Scalar>(
      Distribution(Context::of(x.whole->context).grid(), x.rows, x.columns, blocking), x);
}

}  // namespace lytikos::scalapack
