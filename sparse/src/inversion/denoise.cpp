// The accelerated projection on the dual problem, of Beck and Teboulle (2009).
#include "sparse/src/inversion/denoise.hpp"

#include <algorithm>

#include <lytikos/core/launch.hpp>

#include "sparse/src/grid/add_planes.hpp"

namespace lytikos {
namespace {

/// Each reaches one node further, so a rank that holds so many more planes need not communicate.
constexpr Index denoising_steps = 16;

/// Calls visit(at, has_before, has_after) for each node, where the two tell of its neighbours.
template <class Visit>
void for_each_node_of(const Extents& n, const Visit& visit) {
  const HostExecution host;
  const Index rows = n[0] * n[1];
  for_each_share("lytikos::denoise", host, {0, rows}, threads_for(host, rows, 64),
                 [&](Range share, Index) {
                   for (Index row = share.begin; row < share.end; ++row) {
                     const Index i = row / n[1], j = row % n[1];
                     for (Index k = 0; k < n[2]; ++k)
                       visit(row * n[2] + k, std::array{i > 0, j > 0, k > 0},
                             std::array{i + 1 < n[0], j + 1 < n[1], k + 1 < n[2]});
                   }
                 });
  host.fence();
}

}  // namespace

std::vector<double> denoised(const WaveModel& model, const std::vector<double>& values,
                             double weight, const std::array<double, 2>& bounds, EdgeField& last) {
  const Extents& nodes = model.shape().nodes;
  const Range own = model.even_share(),
              wider = own.empty() ? own
                                  : Range{larger<Index>(0, own.begin - denoising_steps - 2),
                                          smaller(nodes[0], own.end + denoising_steps + 2)};
  const Extents n{wider.size(), nodes[1], nodes[2]}, strides{n[1] * n[2], n[2], 1};
  const std::vector<double> noisy = add_planes(model.comm(), strides[0], values, own, wider);
  std::vector<double> u;

  EdgeField dual, ahead;
  model.comm().collectively([&] {
    u.resize(noisy.size());

    dual.resize(noisy.size());
    last.resize(values.size());
  });
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> part(last.size());
    for (std::size_t at = 0; at < part.size(); ++at) part[at] = last[at][axis];
    part = add_planes(model.comm(), strides[0], part, own, wider);
    // Nothing leaves the last plane that this rank holds.
    if (axis == 0 && !wider.empty()) std::fill(part.end() - strides[0], part.end(), 0);
    for (std::size_t at = 0; at < part.size(); ++at) dual[at][axis] = static_cast<float>(part[at]);
  }
  ahead = dual;
  const auto find_u = [&](const EdgeField& p) {
    for_each_node_of(n, [&](Index at, const auto& has_before, const auto&) {
      double divergence = 0;
      for (int axis = 0; axis < 3; ++axis)
        divergence += p[at][axis] - (has_before[axis] ? p[at - strides[axis]][axis] : 0);
      u[at] = std::clamp(noisy[at] + weight * divergence, bounds[0], bounds[1]);
    });
  };
  for (Index step = 0; weight > 0 && step < denoising_steps; ++step) {
    const double rate = 1 / (weight * (model.shape().planar ? 8 : 12)),
                 momentum = step / (step + 3.0);
    find_u(ahead);
    for_each_node_of(n, [&](Index at, const auto&, const auto& has_after) {
      Point p{};
      for (int axis = 0; axis < 3; ++axis) {
        if (has_after[axis]) p[axis] = ahead[at][axis] + rate * (u[at + strides[axis]] - u[at]);
      }
      const double shrink = 1 / std::sqrt(larger(1.0, p[0] * p[0] + p[1] * p[1] + p[2] * p[2]));
      for (int axis = 0; axis < 3; ++axis) {
        const double next = shrink * p[axis];
        ahead[at][axis] = static_cast<float>(next + momentum * (next - dual[at][axis]));
        dual[at][axis] = static_cast<float>(next);
      }
    });
  }
  find_u(dual);
  const Index first = (own.begin - wider.begin) * strides[0], end = first + own.size() * strides[0];
  last.assign(dual.begin() + first, dual.begin() + end);
  return {u.begin() + first, u.begin() + end};
}

}  // namespace lytikos
