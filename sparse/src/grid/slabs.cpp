#include <algorithm>
#include <cmath>
#include <numeric>

#include <lytikos/sparse/slabs.hpp>

namespace lytikos {

Slabs::Slabs(const Communicator& comm, const Extents& grid, const std::vector<double>& weights)
    : comm_(comm), grid_(grid), starts_{0} {
  const std::vector<double> shares = weights.empty() ? std::vector(comm.size(), 1.0) : weights;
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  comm.collectively([&] {
    require(*std::min_element(grid.begin(), grid.end()) > 0,
            "a grid needs at least one node along each axis");
    require(1.0 * grid[0] * grid[1] * grid[2] < 0x1p58, "the grid has too many nodes to number");
    require(static_cast<int>(shares.size()) == comm.size(),
            "there must be one weight for each of the " + std::to_string(comm.size()) +
                " ranks, not " + std::to_string(shares.size()));
    require(
        *std::min_element(shares.begin(), shares.end()) >= 0 && total > 0 && std::isfinite(total),
        "weights must be finite, zero or more, and not all zero");
  });
  double so_far = 0;
  for (const double share : shares) {
    so_far += share;
    starts_.push_back(std::llround(so_far / total * grid[0]));
  }
  const std::string_view bytes(reinterpret_cast<const char*>(starts_.data()),
                               starts_.size() * sizeof(Index));
  comm.require_same("the grid and its weights", grid[0], grid[1], grid[2],
                    std::hash<std::string_view>()(bytes));
}

int Slabs::owner(Index i) const {
  if (i < 0 || i >= grid_[0]) return MPI_PROC_NULL;
  return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), i) - starts_.begin()) -
         1;
}

Slabs Slabs::coarsened(const std::array<bool, 3>& halve) const {
  Slabs coarse = *this;
  for (int axis = 0; axis < 3; ++axis) coarse.grid_[axis] /= halve[axis] ? 2 : 1;
  for (Index& start : coarse.starts_) start /= halve[0] ? 2 : 1;
  return coarse;
}

}  // namespace lytikos
