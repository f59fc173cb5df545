#include "sparse/src/waves/layering.hpp"

#include <cmath>

#include "sparse/src/kernels/pack.hpp"

namespace lytikos {
namespace {

/// Sums over one depth of the model, of a function d of the speed and of ln w with w = ρ^(−1/2).
struct Moments {
  std::complex<double> d;
  double squared_d, log_w, squared_log_w, count;

  double variance_of_d() const { return std::max(0.0, squared_d / count - std::norm(d / count)); }
  double variance_of_log_w() const {
    return std::max(0.0, squared_log_w / count - std::pow(log_w / count, 2));
  }
};

template <class Function>
std::vector<Moments> moments_by_depth(const Communicator& comm, const Medium& medium, Range planes,
                                      const Function& of_speed) {
  std::vector<Moments> sums(medium.nodes[2]);
  comm.collectively([&] {
    auto d_at = remembering_last(of_speed);
    for (Index i = planes.begin; i < planes.end; ++i) {
      for (Index j = 0; j < medium.nodes[1]; ++j) {
        for (Index k = 0; k < medium.nodes[2]; ++k) {
          const std::complex<double> d = d_at(medium.speed(i, j, k));
          const double log_w = medium.density ? -std::log(medium.density(i, j, k)) / 2 : 0;
          Moments& sum = sums[k];
          sum = {sum.d + d, sum.squared_d + std::norm(d), sum.log_w + log_w,
                 sum.squared_log_w + log_w * log_w, sum.count + 1};
        }
      }
    }
  });
  comm.sum(reinterpret_cast<double*>(sums.data()), sums.size() * sizeof(Moments) / sizeof(double));
  return sums;
}

}  // namespace

Layering::Layering(const Slabs& slabs, const Medium& medium, const Discretization& scheme) {
  const auto moments = [&](const auto& of_speed) {
    return moments_by_depth(slabs.comm(), medium, medium.planes_owned(slabs), of_speed);
  };
  const std::vector<Moments> masses =
      moments([&](HostComplex speed) { return scheme.mass(speed); });
  const std::vector<Moments> weights = moments([&](HostComplex speed) {
    return to_host(reciprocal(scheme.mass_of_speed().squared_gain(speed)));
  });
  for (Index k = 0; k < scheme.layout(2).sites(); ++k) {
    const Index node = scheme.layout(2).node_of(k);
    const Moments& sum = masses[node];
    mass.push_back(sum.d / sum.count);
    spread.push_back(std::sqrt(sum.variance_of_d()));
    root_buoyancy.push_back(std::exp(sum.log_w / sum.count));
    weight.push_back(weights[node].d / sum.count * scheme.density() *
                     std::pow(root_buoyancy.back(), 2));
  }
}

double lateral_contrast(const Communicator& comm, const Medium& medium, Range planes) {
  const auto squared_slowness = [](std::complex<double> speed) {
    const std::complex<double> slowness = std::conj(speed) / std::norm(speed);
    return slowness * slowness;
  };
  double squares = 0;
  for (const Moments& sum : moments_by_depth(comm, medium, planes, squared_slowness))
    squares += sum.variance_of_d() / std::norm(2.0 * sum.d / sum.count) + sum.variance_of_log_w();
  return std::sqrt(squares / medium.nodes[2]);
}

}  // namespace lytikos
