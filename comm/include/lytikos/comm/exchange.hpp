// Takes items, such as the entries of a matrix, from any rank to the ranks that they belong on.
#pragma once

#include <numeric>
#include <vector>

#include <lytikos/comm/transport.hpp>
#include <lytikos/core/launch.hpp>
#include <lytikos/core/memory.hpp>

namespace lytikos {

/// Consecutive ranges of an array, one for each rank.
class Shares {
 public:
  Shares() = default;
  explicit Shares(const std::vector<Index>& counts) : starts_(counts.size() + 1) {
    std::partial_sum(counts.begin(), counts.end(), starts_.begin() + 1);
  }

  int ranks() const { return static_cast<int>(starts_.size()) - 1; }
  Range of(int rank) const { return {starts_[rank], starts_[rank + 1]}; }
  Index total() const { return starts_.back(); }
  /// Where each range starts, and then the total.
  const std::vector<Index>& starts() const { return starts_; }

  /// How much each rank holds for this one. Collective.
  Shares held_by_others(const Communicator& comm) const {
    std::vector<Index> counts(ranks());
    for (int rank = 0; rank < ranks(); ++rank) counts[rank] = of(rank).size();
    return Shares(comm.all_to_all(counts));
  }

  /// Each rank's part of an array that has `width` elements for each index.
  template <class T>
  std::vector<Buffer> buffers(const T* array, Index width = 1) const {
    std::vector<Buffer> parts(ranks());
    for (int rank = 0; rank < ranks(); ++rank) {
      parts[rank] = {array + of(rank).begin * width, of(rank).size() * width};
    }
    return parts;
  }

 private:
  std::vector<Index> starts_{0};
};

/// Items in the order of the ranks that they go to, or came from.
template <class T, class Exec>
struct RankBuckets {
  Array<T, Exec> items;
  Shares shares;

  std::vector<Buffer> buffers() const { return shares.buffers(items.data()); }
};

namespace detail {

/// Counts an item for its rank, and with `sorted` also puts it at the place that it drew.
template <class T, class Destination>
struct DrawPlace {
  const T* items;
  Destination destination;
  Index* next;
  T* sorted;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index place = Kokkos::atomic_fetch_add(next + destination(items[i]), Index{1});
    if (sorted != nullptr) sorted[place] = items[i];
  }
};

}  // namespace detail

/// Sorts `count` items in the memory of Exec by destination(item), which is a rank of `comm`. On a
/// host the sort is stable. Collective, and waits.
template <class T, class Exec, class Destination>
RankBuckets<T, Exec> sort_by_rank(const Exec& exec, const Communicator& comm, const T* items,
                                  Index count, const Destination& destination) {
  RankBuckets<T, Exec> sorted;
  Array<Index, Exec> next;
  comm.collectively([&] {
    sorted.items = allocate<T, Exec>("lytikos::buckets", count);
    next = allocate<Index, Exec>("lytikos::parcel_counts", comm.size());
  });
  const auto draw_from = [&](const std::vector<Index>& starts, T* places) {
    upload(exec, next.data(), starts.data(), comm.size());
    for_each_in_turn("lytikos::sort_by_rank", exec, count,
                     detail::DrawPlace<T, Destination>{items, destination, next.data(), places});
  };
  std::vector<Index> counts(comm.size());
  draw_from(counts, nullptr);
  download(exec, counts.data(), next.data(), comm.size());
  sorted.shares = Shares(counts);
  draw_from(sorted.shares.starts(), sorted.items.data());
  exec.fence();
  return sorted;
}

/// Sends each rank its parcel, and returns those that came. Collective, and waits.
template <class T, class Exec>
RankBuckets<T, Exec> deliver(const Exec& exec, const Communicator& comm,
                             const RankBuckets<T, Exec>& outgoing) {
  RankBuckets<T, Exec> incoming{{}, outgoing.shares.held_by_others(comm)};
  Transport<Exec> transport(comm);
  comm.collectively(
      [&] { incoming.items = allocate<T, Exec>("lytikos::buckets", incoming.shares.total()); });
  transport.exchange(exec, comm, outgoing.buffers(), incoming.buffers()).wait();
  exec.fence();
  return incoming;
}

/// Both steps for a list on the host, and any function of an item.
template <class T, class Destination>
RankBuckets<T, HostExecution> deliver(const Communicator& comm, const std::vector<T>& items,
                                      const Destination& destination) {
  RankBuckets<T, HostExecution> sorted;
  comm.collectively([&] {
    std::vector<Index> counts(comm.size());
    for (const T& item : items) ++counts[destination(item)];
    sorted = {allocate<T, HostExecution>("lytikos::buckets", items.size()), Shares(counts)};
    std::vector<Index> next = sorted.shares.starts();
    for (const T& item : items) sorted.items(next[destination(item)]++) = item;
  });
  return deliver(HostExecution(), comm, sorted);
}

}  // namespace lytikos
