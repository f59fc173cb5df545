// Sends items, such as the entries of a matrix, from any rank to the ranks that they belong to.
#pragma once

#include <numeric>
#include <vector>

#include <lytikos/comm/transport.hpp>
#include <lytikos/core/launch.hpp>
#include <lytikos/core/memory.hpp>

namespace lytikos {

/// A partition of an array into consecutive ranges, one for each rank.
class Shares {
 public:
  Shares() = default;
  /// Makes a partition in which rank r has `counts[r]` items.
  explicit Shares(const std::vector<Index>& counts) : starts_(counts.size() + 1) {
    std::partial_sum(counts.begin(), counts.end(), starts_.begin() + 1);
  }

  int ranks() const { return static_cast<int>(starts_.size()) - 1; }
  /// Returns the range of the array that belongs to `rank`.
  Range of(int rank) const { return {starts_[rank], starts_[rank + 1]}; }
  /// Returns the length of the whole array.
  Index total() const { return starts_.back(); }
  /// Returns the start of each rank's range, followed by the total.
  const std::vector<Index>& starts() const { return starts_; }

  /// Returns the partition of the incoming items, if every rank sends each of its ranges to that
  /// range's rank. The call is collective.
  Shares held_by_others(const Communicator& comm) const {
    std::vector<Index> counts(ranks());
    for (int rank = 0; rank < ranks(); ++rank) counts[rank] = of(rank).size();
    return Shares(comm.all_to_all(counts));
  }

  /// Returns one `Buffer` for each rank's part of `array`, which has `width` elements for each
  /// item.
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

/// Items in the memory space of `Exec`, grouped by the rank that they go to or came from.
template <class T, class Exec>
struct RankBuckets {
  Array<T, Exec> items;
  /// The range of `items` for each rank.
  Shares shares;

  /// Returns one `Buffer` for each rank's items.
  std::vector<Buffer> buffers() const { return shares.buffers(items.data()); }
};

namespace detail {

/// The kernel of `sort_by_rank`. It counts an item for its rank. If `sorted` is not null, it also
/// stores the item in that rank's next free place.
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

/// Returns the `count` items at `items`, grouped by `destination(item)`, which must be a rank of
/// `comm`. The items are in the memory space of `Exec`, and `destination` runs in a kernel. On a
/// host the sort is stable.
///
/// Throws `OutOfMemory` if the copy does not fit. The call is collective and waits for its work.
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

/// Sends each rank its items of `outgoing`, and returns the items that this rank received, grouped
/// by sender. Throws `OutOfMemory` if they do not fit. The call is collective and waits for its
/// work.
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

/// Sends each of the host's `items` to the rank `destination(item)`, and returns the items that
/// this rank received, grouped by sender. `destination` may be any host function, and is called
/// twice for each item. The call is collective and waits for its work.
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
