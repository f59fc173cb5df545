#include "sparse/src/survey/far_field.hpp"

#include <algorithm>

namespace lytikos {

FarField::FarField(const Medium& medium, std::vector<Point> sources)
    : planar_(medium.planar),
      radius_(2.999 * medium.coarsest_step() * medium.subdivision),
      sources_(std::move(sources)) {
  std::sort(sources_.begin(), sources_.end());
}

Range FarField::near(double x) const {
  const auto first_from = [&](double least) {
    return std::lower_bound(sources_.begin(), sources_.end(), Point{least}) - sources_.begin();
  };
  return {first_from(x - radius_), first_from(x + radius_)};
}

bool FarField::contains(const Point& point) const {
  const Range some = near(point[0]);
  return std::none_of(sources_.begin() + some.begin, sources_.begin() + some.end,
                      [&](const Point& source) {
                        return std::hypot(point[0] - source[0], planar_ ? 0 : point[1] - source[1],
                                          point[2] - source[2]) < radius_;
                      });
}

double FarField::root_mean_square(const Slabs& slabs, const Discretization& scheme,
                                  const HostField& field, const IncidentOnGrid* incident) const {
  const Range planes = scheme.layout(0).model(), rows = scheme.layout(1).model(),
              run = scheme.layout(2).model();
  const Index nz = slabs.grid()[2];
  const auto around = [&](int axis, const Point& source) -> Range {
    if (!scheme.shape().has_axis(axis)) return {0, 1};
    const AxisLayout& layout = scheme.layout(axis);
    const auto first_from = [&](double coordinate) {
      return std::llround(
          std::clamp<double>(std::ceil(layout.place_of(coordinate)), 0, layout.unknowns()));
    };
    return {first_from(source[axis] - radius_), first_from(source[axis] + radius_)};
  };
  // The squares far from the sources and near them, and then how many there are of each.
  std::array<double, 4> sums{};
  slabs.comm().collectively([&] {
    std::vector<FastComplex> plane(slabs.plane_size());
    for (Index i = larger(planes.begin, slabs.planes().begin);
         i < smaller(planes.end, slabs.planes().end); ++i) {
      std::vector<char> is_near(plane.size());
      const Range some = near(scheme.layout(0).coordinate_of(i));
      for (Index s = some.begin; s < some.end; ++s) {
        const Range y = around(1, sources_[s]), z = around(2, sources_[s]);
        for (Index j = y.begin; j < y.end && !z.empty(); ++j)
          std::fill_n(&is_near[j * nz + z.begin], z.size(), 1);
      }
      field(i, plane.data());
      for (Index j = rows.begin; j < rows.end; ++j) {
        for (Index k = run.begin; k < run.end; ++k) {
          FastComplex value = plane[j * nz + k];
          if (incident) value += (*incident)(i, j, k);
          sums[is_near[j * nz + k]] += squared_modulus(value);
          sums[2 + is_near[j * nz + k]] += 1;
        }
      }
    }
  });
  slabs.comm().sum(sums.data(), 4);
  return std::sqrt(sums[2] > 0 ? sums[0] / sums[2] : sums[1] / sums[3]);
}

}  // namespace lytikos
