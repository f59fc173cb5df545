// A kernel is written once, as a body:
//
//   struct Body {
//     static constexpr int sums = ...;
//     template <class At> void operator()(const At& at, typename At::Value* sum) const;
//   };
//
// `at` is one entry on a device and a register's worth on a host. The body adds to sum[0...].
#pragma once

#include <lytikos/core/launch.hpp>

#include "sparse/src/kernels/pack.hpp"
#include "sparse/src/kernels/pinned_sums.hpp"

namespace lytikos {

/// A place in every vector.
template <class V>
struct Entry {
  using Value = V;
  Index index;

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Value operator()(const Scalar* vector) const {
    return load<Value>(vector + index);
  }
  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION void set(Scalar* vector, const Value& value) const {
    store(vector + index, value);
  }
};

/// The real and imaginary part of each of a body's sums. They are double in any precision.
template <class Body>
using Totals = Sums<2 * larger(Body::sums, 1)>;

/// A body's sums over a short run.
template <class Body, class Value>
struct Subtotals {
  Value values[larger(Body::sums, 1)] = {};

  KOKKOS_FORCEINLINE_FUNCTION void add_to(Totals<Body>& totals) const {
    if constexpr (Body::sums > 0) {
      for (int s = 0; s < Body::sums; ++s) {
        totals[2 * s] += real_part(total(values[s]));
        totals[2 * s + 1] += imaginary_part(total(values[s]));
      }
    }
  }
};

/// Adds the terms of uᵀv, ‖u‖² and ‖v‖² to three sums.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_products(const Value& u, const Value& v, Value* sum) {
  sum[0] += u * v;
  sum[1] += by_parts(u, u);
  sum[2] += by_parts(v, v);
}

namespace detail {

template <class Scalar, class Body>
struct AtIndex {
  Body body;

  KOKKOS_FUNCTION void operator()(Index index, Totals<Body>& totals) const {
    Subtotals<Body, Scalar> sums;
    body(Entry<Scalar>{index}, sums.values);
    sums.add_to(totals);
  }
};

template <class Scalar, class Body>
struct AtIndexWithoutSums {
  Body body;
  KOKKOS_FUNCTION void operator()(Index index) const { body(Entry<Scalar>{index}, nullptr); }
};

}  // namespace detail

/// The shape for hosts: the sum of work(share) over the shares of `range` that `threads` make.
template <class Exec, class Work>
auto sum_over_shares(const char* label, const Exec& exec, Range range, Index threads,
                     const Work& work) {
  using Result = decltype(work(range));
  if (threads == 1) return work(range);
  Result result;
  Kokkos::parallel_reduce(
      label, Indices<Exec>(exec, 0, threads),
      [&](Index thread, Result& sums) { sums += work(range.share(thread, threads)); }, result);
  return result;
}

/// The entries that are worth a host thread.
constexpr Index entries_per_thread = 2048;

namespace detail {

/// The body is a copy, which no store can alias.
template <class Scalar, class Body>
Totals<Body> run_entries(Range entries, const Body body) {
  constexpr Index run = 512;  // after which float sums move to double
  Totals<Body> totals;
  for (Index index = entries.begin; index < entries.end;) {
    const Index end = smaller(index + run, entries.end);
    Subtotals<Body, Simd<Scalar>> simd;
    Subtotals<Body, Scalar> single;
    for (; index + simd_size<Scalar> <= end; index += simd_size<Scalar>) {
      body(Entry<Simd<Scalar>>{index}, simd.values);
    }
    for (; index < end; ++index) body(Entry<Scalar>{index}, single.values);
    simd.add_to(totals);
    single.add_to(totals);
  }
  return totals;
}

}  // namespace detail

/// Runs a body that needs no neighbours. A `result` that is PinnedSums is not waited for.
template <class Scalar, class Exec, class Body, class Result>
void for_entries(const char* label, const Exec& exec, Range entries, const Body& body,
                 Result& result) {
  sums_in(result) = {};
  if constexpr (!is_device<Exec>) {
    if (!has_device_shape<Exec>()) {
      sums_in(result) = sum_over_shares(
          label, exec, entries, threads_for(exec, entries.size(), entries_per_thread),
          [&](Range share) { return detail::run_entries<Scalar>(share, body); });
      return;
    }
  }
  if (entries.empty()) return;
  const Indices<Exec> policy(exec, entries.begin, entries.end);
  if constexpr (Body::sums == 0) {
    Kokkos::parallel_for(label, policy, detail::AtIndexWithoutSums<Scalar, Body>{body});
  } else {
    Kokkos::parallel_reduce(label, policy, detail::AtIndex<Scalar, Body>{body}, result);
  }
}

template <class Scalar, class Exec, class Body>
Totals<Body> for_entries(const char* label, const Exec& exec, Range entries, const Body& body) {
  Totals<Body> totals;
  for_entries<Scalar>(label, exec, entries, body, totals);
  return totals;
}

}  // namespace lytikos
