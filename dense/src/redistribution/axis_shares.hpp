#pragma once

#include <algorithm>

#include <lytikos/comm/exchange.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/dense/block_cyclic.hpp>

namespace lytikos {

/// A rank's rows, or columns, in one layout, grouped by who has them in another.
template <class Exec>
class AxisShares {
 public:
  /// Some local indices, where Exec computes.
  struct List {
    const Index* locals;
    Index count;
    /// The first, if they follow each other, and otherwise -1.
    Index run_start = -1;
  };

  AxisShares() = default;
  /// Index t is stored as own_order[t] in the one and as other_order[t] in the other, or as t where
  /// an order is empty. It allocates on this rank alone.
  AxisShares(const Exec& exec, BufferPool& pool, const BlockCyclic& own, const BlockCyclic& other,
             const std::vector<Index>& own_order = {}, const std::vector<Index>& other_order = {})
      : indices_(other.ranks), rises_(own_order.empty()) {
    const auto stored = [](const std::vector<Index>& order, Index t) {
      return order.empty() ? t : order[t];
    };
    for (Index t = 0; t < own.size; ++t) {
      if (own.owns(stored(own_order, t)))
        indices_[other.owner(stored(other_order, t))].push_back(t);
    }
    std::vector<Index> counts;
    for (const std::vector<Index>& group : indices_) {
      counts.push_back(static_cast<Index>(group.size()));
      for (const Index t : group) on_host_.push_back(own.local(stored(own_order, t)));
    }
    groups_ = Shares(counts);
    locals_ = pool.take<Index, Exec>("lytikos::axis_shares", groups_.total());
    upload(exec, locals_.get(), on_host_.data(), groups_.total());
  }

  /// Those of `range` that the other layout gives to `peer`, in rising order.
  List shared_with(int peer, Range range) const {
    if (indices_.empty()) return {nullptr, 0};
    const std::vector<Index>& group = indices_[peer];
    const auto before = [&](Index t) {
      return std::lower_bound(group.begin(), group.end(), t) - group.begin();
    };
    const Index first = groups_.of(peer).begin + before(range.begin);
    const Index count = before(range.end) - before(range.begin);
    const bool is_run =
        rises_ && count > 0 && on_host_[first + count - 1] - on_host_[first] == count - 1;
    return {locals_.get() + first, count, is_run ? on_host_[first] : -1};
  }

 private:
  std::vector<std::vector<Index>> indices_;
  bool rises_ = false;
  Shares groups_;
  std::vector<Index> on_host_;
  std::shared_ptr<Index> locals_;
};

}  // namespace lytikos
