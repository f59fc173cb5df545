#pragma once

#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::trilinos {

/// Returns the global indices of `map` that this rank holds, in the order of their local indices.
template <class Map>
std::vector<Index> own_indices(const Map& map) {
  const auto own = map.getMyGlobalIndices();
  std::vector<Index> indices(own.extent(0));
  for (std::size_t k = 0; k < indices.size(); ++k) indices[k] = static_cast<Index>(own(k));
  return indices;
}

/// Numbers the global indices of a one-to-one Map from 0, in ascending order. These numbers are the
/// rows, or the columns, of a dense matrix.
class Numbering {
 public:
  /// Numbers the indices of `map`. `comm` must have the ranks of the Map. If the indices have gaps,
  /// every rank stores a list of them all. Throws `InvalidArgument` if the Map is not one-to-one.
  /// The call is collective.
  template <class Map>
  Numbering(const Communicator& comm, const Map& map)
      : size_(static_cast<Index>(map.getGlobalNumElements())) {
    if (size_ == 0) return;  // which Tpetra takes for replicated
    require(map.isOneToOne(), "the Map must be one-to-one");
    first_ = static_cast<Index>(map.getMinAllGlobalIndex());
    if (static_cast<Index>(map.getMaxAllGlobalIndex()) - first_ >= size_) {
      list_all(comm, own_indices(map));
    }
  }

  /// Returns the global number of indices.
  Index size() const { return size_; }

  /// Returns the number of each of this rank's indices in `map`, which may be any Map. An index
  /// that this numbering lacks gives -1.
  template <class Map>
  std::vector<Index> of(const Map& map) const {
    std::vector<Index> indices = own_indices(map);
    for (Index& index : indices) index = number(index);
    return indices;
  }

 private:
  void list_all(const Communicator& comm, const std::vector<Index>& own);
  Index number(Index index) const;

  Index size_;
  Index first_ = 0;
  /// All global indices in ascending order. The list is empty if they have no gaps.
  std::vector<Index> sorted_;
};

}  // namespace lytikos::trilinos
