#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/waves/averaging.hpp"

namespace lytikos {
namespace {

/// Of Filtered::speed, for a small change of both filtered κ.
HostComplex change_of_speed(const Filtered& node, HostComplex sharp, HostComplex mean) {
  const HostComplex ringing = node.kappa.sharp - node.kappa.mean;
  const double size = std::abs(node.kappa.mean), leeway = node.leeway_of_kappa();
  HostComplex kappa = sharp;
  if (std::norm(ringing) > leeway * leeway) {
    // κ = mean + leeway · direction, of which the last can only turn.
    const HostComplex direction = ringing / std::abs(ringing);
    const double growth = leeway > most_ringing * size
                              ? 0
                              : (std::conj(node.kappa.mean) * mean).real() / (size * size);
    const double turn = (std::conj(direction) * (sharp - mean)).imag() / std::abs(ringing);
    kappa = mean + leeway * direction * HostComplex(growth, turn);
  }
  if (node.bounded_kappa().imag() < node.least_imaginary_kappa())
    kappa.imag(std::copysign(0.5, node.kappa.mean.imag()) * mean.imag());
  return -0.5 * node.speed() * kappa / node.final_kappa();
}

}  // namespace

AveragingDerivatives::AveragingDerivatives(const Medium& model, const Medium& grid, Range planes) {
  const Range read = planes_averaged(model, grid, planes);
  model_extents_ = {read.size(), model.nodes[1], model.nodes[2]};
  for (int axis = 0; axis < 3; ++axis) {
    const Range nodes = axis == 0 ? planes : Range{0, grid.nodes[axis]};
    for (Index n = nodes.begin; n < nodes.end; ++n) {
      for (FilterTap& tap : filters_[axis].emplace_back(filter_taps(model, grid, axis, n)))
        tap.node -= axis == 0 ? read.begin : 0;
    }
  }
  const Index ny = model.nodes[1], nz = model.nodes[2];
  for (Index at = read.begin * ny * nz; at < read.end * ny * nz; ++at) {
    const Extents node{at / nz / ny, at / nz % ny, at % nz};
    const HostComplex speed = std::apply(model.speed, node);
    const double density = model.density ? std::apply(model.density, node) : 1;
    kappa_derivatives_.push_back(-2 / density / (speed * speed * speed));
  }
  AveragedPlanes averaged(model, grid);
  for (Index i = planes.begin; i < planes.end; ++i) {
    for (const Filtered& node : averaged(i)) nodes_.push_back(node);
  }
}

auto AveragingDerivatives::filtered(std::vector<Pair> values, bool transposed) const
    -> std::vector<Pair> {
  Extents extents = model_extents_;
  for (int axis = 0; transposed && axis < 3; ++axis) extents[axis] = filters_[axis].size();
  for (int axis = 0; axis < 3; ++axis) {
    const Index fine = model_extents_[axis], coarse = filters_[axis].size();
    Index outer = 1, inner = 1;
    for (int other = 0; other < 3; ++other) {
      if (other != axis) (other < axis ? outer : inner) *= extents[other];
    }
    extents[axis] = transposed ? fine : coarse;
    std::vector<Pair> next(outer * extents[axis] * inner);
    for (Index line = 0; line < outer * coarse; ++line) {
      for (const FilterTap& tap : filters_[axis][line % coarse]) {
        const Index on_model = (line / coarse * fine + tap.node) * inner, on_grid = line * inner;
        for (Index k = 0; k < inner; ++k)
          next[(transposed ? on_model : on_grid) + k].add(
              tap, values[(transposed ? on_grid : on_model) + k]);
      }
    }
    values = std::move(next);
  }
  return values;
}

auto AveragingDerivatives::apply(const Numbers& change) const -> Numbers {
  std::vector<Pair> kappas(change.size());
  for (std::size_t at = 0; at < change.size(); ++at)
    kappas[at].sharp = kappas[at].mean = kappa_derivatives_[at] * change[at];
  kappas = filtered(std::move(kappas), /*transposed=*/false);
  Numbers speeds(nodes_.size());
  for (std::size_t at = 0; at < nodes_.size(); ++at)
    speeds[at] = change_of_speed(nodes_[at], kappas[at].sharp, kappas[at].mean);
  return speeds;
}

auto AveragingDerivatives::apply_transpose(const Numbers& derivatives) const -> Numbers {
  const HostComplex i(0, 1);
  std::vector<Pair> by_kappas(nodes_.size());
  for (std::size_t at = 0; at < nodes_.size(); ++at) {
    const auto response = [&](HostComplex sharp, HostComplex mean) {
      return (derivatives[at] * change_of_speed(nodes_[at], sharp, mean)).real();
    };
    by_kappas[at] = {{response(1, 0), -response(i, 0)}, {response(0, 1), -response(0, i)}};
  }
  by_kappas = filtered(std::move(by_kappas), /*transposed=*/true);
  Numbers by_speeds(kappa_derivatives_.size());
  for (std::size_t at = 0; at < by_speeds.size(); ++at)
    by_speeds[at] = (by_kappas[at].sharp + by_kappas[at].mean) * kappa_derivatives_[at];
  return by_speeds;
}

}  // namespace lytikos
