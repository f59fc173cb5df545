#pragma once

#include <lytikos/core/compat/sums.hpp>
#include <lytikos/core/operator.hpp>

namespace lytikos {

/// Where a device leaves sums without the host waiting for them. They can be read after a fence.
template <int Count, class Exec>
using PinnedSums = Kokkos::View<Sums<Count>, StagingMemory<Exec>>;

template <int Count, class Exec>
PinnedSums<Count, Exec> make_pinned_sums() {
  return Kokkos::subview(allocate<Sums<Count>, StagingMemory<Exec>>("lytikos::sums", 1), 0);
}

template <int Count>
Sums<Count>& sums_in(Sums<Count>& sums) {
  return sums;
}
template <int Count, class Memory>
Sums<Count>& sums_in(const Kokkos::View<Sums<Count>, Memory>& sums) {
  return sums();
}

inline Products as_products(const Sums<6>& sums) {
  return {{sums[0], sums[1]}, sums[2] + sums[3], sums[4] + sums[5]};
}

/// Directions whose sums are pinned, so that they override `queue_advance` alone.
template <class Scalar, class Exec>
struct QueuedDirections : Directions<Scalar, Exec> {
  Products advance(const Exec& exec, Kokkos::complex<double> length, const Array<Scalar, Exec>& x,
                   Kokkos::complex<double> alpha,
                   const std::array<Array<Scalar, Exec>, 2>& r) final {
    const auto products = this->queue_advance(exec, length, x, alpha, r);
    exec.fence();
    return products();
  }
};

}  // namespace lytikos
