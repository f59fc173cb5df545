#include "sparse/src/direct/routes.hpp"

#include <algorithm>

namespace lytikos {
namespace {

/// The row of a position in a front whose pivots are consecutive.
int row_among(const int* unknowns, int pivots, int rows, int position) {
  if (position - unknowns[0] < pivots) return position - unknowns[0];
  const int* first = unknowns + pivots;
  for (int count = rows - pivots; count > 1; count -= count / 2)
    first += first[count / 2] <= position ? count / 2 : 0;  // without a branch to mispredict
  return static_cast<int>(first - unknowns);
}

}  // namespace

EntryPlaces::EntryPlaces(const Analysis& analysis, const FrontSchedule& schedule, int rank)
    : branch_(analysis.branch),
      schedule_(schedule),
      first_(analysis.kept.of(rank).begin),
      fronts_(analysis.kept.of(rank).size()) {
  for (std::size_t number = 0; number < schedule.fronts.size(); ++number) {
    const Front& front = schedule.fronts[number];
    for (int row = 0; row < front.pivots; ++row)
      fronts_[branch_.unknowns[front.first_row + row] - first_] = static_cast<int>(number);
  }
  for (std::size_t depth = 0; depth < branch_.tree.shared.size(); ++depth) {
    for (const int slot : branch_.tree.shared[depth].slots)
      fronts_[slot] = -1 - static_cast<int>(depth);
  }
}

void EntryPlaces::resolve(Index* addresses, Index count) {
  struct ListedEntry {
    Index* address;
    std::array<int, 2> place;
  };
  std::vector<std::vector<ListedEntry>> lists(matrices * branch_.tree.shared.size());
  for (std::size_t number = 0; number < schedule_.fronts.size(); ++number) {
    if (!schedule_.fronts[number].is_compressed) continue;
    compressed_parts[static_cast<int>(number)] = static_cast<int>(lists.size());
    lists.resize(lists.size() + 2);
  }
  for (Index* address = addresses; address != addresses + count; ++address) {
    const auto i = static_cast<int>(*address >> 32), j = static_cast<int>(*address & INT32_MAX);
    const int pivot = smaller(i, j), side = i < j, number = fronts_[pivot - first_];
    if (number >= 0) {
      const Front& front = schedule_.fronts[number];
      const int* const unknowns = &branch_.unknowns[front.first_row];
      const int row = row_among(unknowns, front.pivots, front.rows(), larger(i, j)),
                column = pivot - unknowns[0];
      if (front.is_compressed)
        lists[compressed_parts[number] + side].push_back({address, {row, column}});
      else
        *address =
            side * schedule_.factor_entries + front.factor + Index{column} * front.rows() + row;
      continue;
    }
    const int depth = -1 - number, pivots = branch_.tree.shared[depth].pivots;
    const std::vector<int>& unknowns = branch_.shared_unknowns[depth];
    const int row =
        row_among(unknowns.data(), pivots, static_cast<int>(unknowns.size()), larger(i, j));
    if (row < pivots)
      lists[matrices * depth].push_back({address, {i - unknowns[0], j - unknowns[0]}});
    else
      lists[matrices * depth + 1 + side].push_back({address, {row - pivots, pivot - unknowns[0]}});
  }
  std::vector<Index> counts;
  for (const std::vector<ListedEntry>& list : lists) {
    counts.push_back(static_cast<Index>(list.size()));
    for (const ListedEntry& entry : list) {
      *entry.address = -1 - static_cast<Index>(listed.size());
      listed.push_back(entry.place);
    }
  }
  parts = Shares(counts);
}

}  // namespace lytikos
