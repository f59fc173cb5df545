#pragma once

#include <array>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// Holds a count or an index for each of x, y and z.
using Extents = std::array<Index, 3>;

/// Divides a grid's planes of constant x among the ranks, in order. A rank may have none. A rank
/// stores node (i, j, k) at ((i − planes().begin) ny + j) nz + k, which is NumPy's C order.
class Slabs {
 public:
  /// Shares out the planes in proportion to `weights`, one for each rank, or equally without any.
  /// Throws `InvalidArgument` for an empty grid or invalid weights. The call is collective.
  Slabs(const Communicator& comm, const Extents& grid, const std::vector<double>& weights = {});

  const Communicator& comm() const { return comm_; }
  const Extents& grid() const { return grid_; }

  Range planes_of(int rank) const { return {starts_[rank], starts_[rank + 1]}; }
  Range planes() const { return planes_of(comm_.rank()); }
  Index plane_size() const { return grid_[1] * grid_[2]; }
  Index local_size() const { return planes().size() * plane_size(); }

  /// Returns the rank that has plane `i`, or `MPI_PROC_NULL` for a plane outside the grid.
  int owner(Index i) const;

  /// Returns the grid of the odd-numbered nodes along the axes to `halve`. Nodes keep their ranks.
  Slabs coarsened(const std::array<bool, 3>& halve) const;

 private:
  Communicator comm_;
  Extents grid_;
  std::vector<Index> starts_;
};

}  // namespace lytikos
