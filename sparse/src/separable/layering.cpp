#include "sparse/src/separable/layering.hpp"

#include <cmath>

namespace lytikos {

Layering::Layering(const Slabs& slabs, const Medium& medium, const Discretization& scheme) {
  struct Moments {
    std::complex<double> mass;
    double squared_mass, log_w, squared_log_w, count;
  };
  std::vector<Moments> sums(medium.nodes[2]);
  const Range owned = medium.planes_owned(slabs), read = medium.planes_read(slabs);
  slabs.comm().collectively([&] {
    auto mass_at = remembering_last([&](std::complex<double> speed) { return scheme.mass(speed); });
    for (Index i = larger(owned.begin, read.begin); i < smaller(owned.end, read.end); ++i) {
      for (Index j = 0; j < medium.nodes[1]; ++j) {
        for (Index k = 0; k < medium.nodes[2]; ++k) {
          const std::complex<double> d = mass_at(medium.speed(i, j, k));
          const double log_w = medium.density ? -std::log(medium.density(i, j, k)) / 2 : 0;
          Moments& sum = sums[k];
          sum = {sum.mass + d, sum.squared_mass + std::norm(d), sum.log_w + log_w,
                 sum.squared_log_w + log_w * log_w, sum.count + 1};
        }
      }
    }
  });
  slabs.comm().sum(reinterpret_cast<double*>(sums.data()),
                   sums.size() * sizeof(Moments) / sizeof(double));

  const auto variance = [](double squares, std::complex<double> sum, double count) {
    return std::max(0.0, squares / count - std::norm(sum / count));
  };
  for (Index k = 0; k < slabs.grid()[2]; ++k) {
    const Moments& sum = sums[medium.nearest_node(2, k)];
    mass.push_back(sum.mass / sum.count);
    spread.push_back(std::sqrt(variance(sum.squared_mass, sum.mass, sum.count)));
    lightness.emplace_back(std::exp(sum.log_w / sum.count));
  }
  for (const Moments& sum : sums) {
    contrast +=
        variance(sum.squared_mass, sum.mass, sum.count) / std::norm(2.0 * sum.mass / sum.count) +
        variance(sum.squared_log_w, sum.log_w, sum.count);
  }
  contrast = std::sqrt(contrast / sums.size());
}

}  // namespace lytikos
