// The ways by which a matrix's entries, and the entries of vectors, reach the ranks that eliminate
// them.
#pragma once

#include <cstring>
#include <map>

#include <lytikos/core/matrix_entry.hpp>

#include "sparse/src/crs/row_block.hpp"
#include "sparse/src/direct/analysis/analysis.hpp"

namespace lytikos {

/// A value to be sent: its index on the sender, and the exponent of its scale.
struct Pick {
  int index, exponent;

  KOKKOS_FUNCTION double scale() const {
    const std::uint64_t bits = static_cast<std::uint64_t>(exponent + 1023) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
  }
};

template <class Exec>
struct Delivery {
  /// By the rank that they go to.
  RankBuckets<Pick, Exec> picks;
  /// Where each value belongs, by the rank that it comes from.
  RankBuckets<Index, Exec> places;
};

/// list(add) calls add(rank, pick, address) for each value, and is called twice. On that rank,
/// resolve(addresses, count) turns the addresses into places. Collective.
template <class Exec, class List, class Resolve>
Delivery<Exec> plan_delivery(const Exec& exec, const Communicator& comm, const List& list,
                             const Resolve& resolve) {
  const auto on_device = [&](const auto& array) {
    return Kokkos::create_mirror_view_and_copy(typename Exec::memory_space(), array);
  };
  Delivery<Exec> delivery;
  RankBuckets<Index, HostExecution> addresses;
  comm.collectively([&] {
    std::vector<Index> counts(comm.size());
    list([&](int rank, Pick, Index) { ++counts[rank]; });
    addresses.shares = Shares(counts);
    addresses.items = allocate<Index, HostExecution>("lytikos::routes", addresses.shares.total());
    const auto picks = allocate<Pick, HostExecution>("lytikos::routes", addresses.shares.total());
    std::vector<Index> next = addresses.shares.starts();
    list([&](int rank, Pick pick, Index address) {
      picks(next[rank]) = pick;
      addresses.items(next[rank]++) = address;
    });
    delivery.picks = {on_device(picks), addresses.shares};
  });
  if (comm.size() > 1) addresses = deliver(HostExecution(), comm, addresses);
  comm.collectively([&] {
    resolve(addresses.items.data(), addresses.shares.total());
    delivery.places = {on_device(addresses.items), addresses.shares};
  });
  exec.fence();
  return delivery;
}

/// Takes this rank's `rows` of a vector to the slots of their `positions`. Collective.
template <class Exec>
Delivery<Exec> plan_vectors(const Exec& exec, const Communicator& comm, Range rows,
                            const Shares& kept, const std::vector<int>& positions,
                            const std::vector<short>& exponents) {
  const auto list = [&](const auto& add) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      const int rank = owner_among(kept, positions[row]);
      add(rank, Pick{static_cast<int>(row - rows.begin), exponents[row]},
          positions[row] - kept.of(rank).begin);
    }
  };
  return plan_delivery(exec, comm, list, [](Index*, Index) {});
}

/// Finds the places of a matrix's entries in a rank's fronts. A place in a front of its own is an
/// index in the factor. Place −1 − n is entry n of a list for the fronts that are filled later:
/// the shared ones and the compressed ones.
class EntryPlaces {
 public:
  /// A shared front has F₁₁, and F₂₁ for each side.
  static constexpr int matrices = 3;

  EntryPlaces(const Analysis& analysis, const FrontSchedule& schedule, int rank);

  static Index address_of(int row_position, int column_position) {
    return Index{row_position} << 32 | column_position;
  }
  void resolve(Index* addresses, Index count);

  /// The rows and columns of that list, and its parts. Each matrix of each shared front has one,
  /// and then each side of each compressed front.
  std::vector<std::array<int, 2>> listed;
  Shares parts;
  /// For each compressed front, the part of its first side.
  std::map<int, int> compressed_parts;

 private:
  const NamedTree<int>& branch_;
  const FrontSchedule& schedule_;
  Index first_;
  /// For each slot, its front, or −1 − depth for a shared one.
  std::vector<int> fronts_;
};

}  // namespace lytikos
