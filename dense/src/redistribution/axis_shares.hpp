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
  };

  AxisShares() = default;
  /// Index t is stored as own_order[t] in the one and as other_order[t] in the other, or as t where
  /// an order is empty. It allocates on this rank alone.
  AxisShares(const Exec& exec, BufferPool& pool, const BlockCyclic& own, const BlockCyclic& other,
             const std::vector<Index>& own_order = {}, const std::vector<Index>& other_order = {})
      : indices_(other.ranks) {
    const auto stored = [](const std::vector<Index>& order, Index t) {
      return order.empty() ? t : order[t];
    };
    for (Index t = 0; t < own.size; ++t) {
      if (own.owns(stored(own_order, t)))
        indices_[other.owner(stored(other_order, t))].push_back(t);
    }
    std::vector<Index> counts, locals;
    for (const std::vector<Index>& group : indices_) {
      counts.push_back(static_cast<Index>(group.size()));
      for (const Index t : group) locals.push_back(own.local(stored(own_order, t)));
    }
    groups_ = Shares(counts);
    locals_ = pool.take<Index, Exec>("lytikos::axis_shares", groups_.total());
    upload(exec, locals_.get(), locals.data(), groups_.total());
  }

  /// Those of `range` that the other layout gives to `peer`, in rising order.
  List shared_with(int peer, Range range) const {
    if (indices_.empty()) return {nullptr, 0};
    const std::vector<Index>& group = indices_[peer];
    const auto before = [&](Index t) {
      return std::lower_bound(group.begin(), group.end(), t) - group.begin();
    };
    return {locals_.get() + groups_.of(peer).begin + before(range.begin),
            before(range.end) - before(range.begin)};
  }

 private:
  std::vector<std::vector<Index>> indices_;
  Shares groups_;
  std::shared_ptr<Index> locals_;
};

}  // namespace lytikos
