// Kernels that multiply rows and columns by factors. Each is queued on `exec`.
#pragma once

#include <vector>

#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// A factor for each of this rank's rows or columns, where Exec computes. Null stands for ones.
using LocalFactors = std::shared_ptr<double>;

/// This rank's part of `all`, which has one for each index of the axis, or none. Collective.
template <class Exec>
LocalFactors local_factors(const Exec& exec, const Communicator& comm, const BlockCyclic& axis,
                           const std::vector<double>& all) {
  LocalFactors factors;
  if (all.empty()) return factors;
  comm.collectively([&] {
    std::vector<double> own(axis.local_size());
    for (Index i = 0; i < axis.local_size(); ++i) own[i] = all[axis.global(i)];
    factors = comm.buffers().take<double, Exec>("lytikos::scales", axis.local_size());
    upload(exec, factors.get(), own.data(), axis.local_size());
  });
  return factors;
}

/// to = diag(rows) from diag(columns), in either precision.
template <class From, class To, class Exec>
void copy_scaled(const Exec& exec, const double* rows, Tile<From> from, const double* columns,
                 Tile<To> to) {
  for_each_entry(
      "lytikos::copy_scaled", exec, to.rows, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
        const double left = rows ? rows[i] : 1, right = columns ? columns[j] : 1;
        to(i, j) = scalar_cast<To>(left * scalar_cast<Double<From>>(from(i, j)) * right);
      });
}

template <class Scalar, class Exec>
void scale_rows(const Exec& exec, const LocalFactors& rows, Tile<Scalar> tile) {
  if (rows) copy_scaled(exec, rows.get(), tile, nullptr, tile);
}

}  // namespace lytikos
