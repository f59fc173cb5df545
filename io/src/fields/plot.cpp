#include <algorithm>
#include <cmath>

#include <lytikos/io/plot.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/fields/figure.hpp"

namespace lytikos::io {

bool can_plot() { return has_png; }

std::string plot_field(const Communicator& comm, const Medium& medium, const FieldSlab& field,
                       const std::vector<Point>& sources, bool as_indices) {
  require(has_png, "this build has no libpng");
  for (const Point& source : sources) medium.check_inside("the source", source);
  std::vector<Slice> slices;
  const Extents& n = medium.nodes;
  const auto along = [&](int axis) {
    return SliceAxis{axis, n[axis], medium.origin[axis], medium.sides()[axis]};
  };
  for (const auto& [across, down, normal] : {std::array{0, 2, 1}, {1, 2, 0}, {0, 1, 2}}) {
    if (medium.planar && normal != 1) continue;
    const double distance = sources.empty() ? medium.sides()[normal] / 2
                                            : sources.front()[normal] - medium.origin[normal];
    Extents node{};
    node[normal] =
        std::clamp<Index>(std::llround(distance / medium.spacing[normal]), 0, n[normal] - 1);
    Slice slice{along(across), along(down), normal,
                medium.origin[normal] + node[normal] * medium.spacing[normal]};
    slice.field = slice.model = std::vector<double>(n[across] * n[down]);
    for (Index at = 0; at < n[across] * n[down]; ++at) {
      node[across] = at % n[across];
      node[down] = at / n[across];
      const auto [i, j, k] = node;
      if (!field.planes.contains(i)) continue;
      slice.field[at] = field[((i - field.planes.begin) * n[1] + j) * n[2] + k].real();
      slice.model[at] = (as_indices ? 1.0 / medium.speed(i, j, k) : medium.speed(i, j, k)).real();
    }
    comm.sum(slice.field.data(), slice.field.size());
    comm.sum(slice.model.data(), slice.model.size());
    if (comm.rank() == 0) slices.push_back(std::move(slice));
  }
  std::string png;
  on_first_rank(comm, [&] {
    [[maybe_unused]] const Canvas canvas = draw_figure(slices, sources, as_indices ? "n" : "c");
    if constexpr (has_png) png = canvas.png();
  });
  return png;
}

}  // namespace lytikos::io
