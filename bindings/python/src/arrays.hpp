#pragma once

#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>

#include <lytikos/comm/transport.hpp>

#include "bindings/common/whole_array.hpp"
#include "bindings/python/src/ranks.hpp"

namespace lytikos::bindings {

/// A vector or a matrix, from NumPy or by DLPack.
using AnyArray = nb::ndarray<nb::ro>;

template <class Entry>
using HostArray = nb::ndarray<Entry, nb::c_contig, nb::device::cpu>;

/// A vector is one column. It throws InvalidArgument if the array is on another device.
WholeArray whole(const AnyArray& array);

/// Some rows of a column, where the library works: the array's own memory, if that will do. The
/// entries of a column must follow each other. Collective.
template <class Scalar>
Array<Scalar, DefaultExecution> rows_of_column(const Communicator& comm, const WholeArray& array,
                                               Range rows, Index column) {
  Scalar* const first = static_cast<Scalar*>(array.data) + column * array.column_step + rows.begin;
  const DefaultExecution exec;
  Array<Scalar, DefaultExecution> part(first, rows.size());
  comm.collectively([&] {
    if (reinterpret_cast<std::uintptr_t>(first) % alignof(Scalar) != 0)
      require(!array.on_device, "a vector on the device must be aligned to its entries' size");
    else if (array.on_device == is_device<DefaultExecution>) return;
    part = copy_to("lytikos::vector", exec, first, rows.size());
  });
  return part;
}

/// Completes that column on every rank, from each one's part. Collective.
template <class Scalar>
void deliver_column(const Communicator& comm, const Array<Scalar, DefaultExecution>& part,
                    const WholeArray& array, Range rows, Index column) {
  constexpr Index parts = is_complex<Scalar> ? 2 : 1;
  Scalar* const top = static_cast<Scalar*>(array.data) + column * array.column_step;
  const DefaultExecution exec;
  if (part.data() == top + rows.begin) exec.fence();
  else if (array.on_device)
    copy_elements<DefaultExecution, DefaultExecution>(exec, top + rows.begin, part.data(),
                                                      rows.size());
  else download(exec, top + rows.begin, part.data(), rows.size());
  if (comm.size() == 1) return exec.fence();
  auto* const reals = reinterpret_cast<Real<Scalar>*>(top);
  if (array.on_device) {
    for (const Range other : {Range{0, rows.begin}, Range{rows.end, array.rows}})
      Kokkos::deep_copy(Array<Scalar, DefaultExecution>(top + other.begin, other.size()), Scalar());
    Transport<DefaultExecution>(comm).sum(exec, comm, top, array.rows);
    return exec.fence();
  }
  std::fill(reals, reals + parts * rows.begin, 0);
  std::fill(reals + parts * rows.end, reals + parts * array.rows, 0);
  comm.sum(reals, parts * array.rows);
}

}  // namespace lytikos::bindings
