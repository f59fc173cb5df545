// On a plane wave with the wave vector k n, the second difference along axis a is the number
// (2 − 2 cos(k nₐ hₐ)) / hₐ², and the stencil's symbol is the weighted sum of products of those.
#include "sparse/src/waves/dispersion.hpp"

#include <algorithm>
#include <cmath>

namespace lytikos {
namespace {

constexpr int product_count = 8;

bool has_factor(int product, int axis) { return (product >> axis) % 2 == 1; }

struct Ray {
  Point direction;
  double share;
};

/// They cover one octant, alike for all axes: a grid on each of three faces of a cube.
std::vector<Ray> rays_for(const Steps& steps) {
  constexpr int cells = 8;
  const bool planar = steps[1] == 0;
  std::vector<Ray> rays;
  double total = 0;
  for (int face = 0; face < 3; face += planar ? 2 : 1) {
    for (int node = 0; node < (cells + 1) * (planar ? 1 : cells + 1); ++node) {
      const int u = node % (cells + 1), v = node / (cells + 1);
      Point n{};
      n[face] = cells;
      n[planar ? 2 - face : (face + 1) % 3] = u;
      if (!planar) n[(face + 2) % 3] = v;
      const double length = std::hypot(n[0], n[1], n[2]);
      const double share =
          (u % cells ? 2 : 1) * (v % cells ? 2 : 1) / std::pow(length, planar ? 2 : 3);
      rays.push_back({{n[0] / length, n[1] / length, n[2] / length}, share});
      total += share;
    }
  }
  for (Ray& ray : rays) ray.share /= total;
  return rays;
}

StencilWeights product_symbols(const Steps& steps, double k, const Point& n) {
  StencilWeights products{1};
  for (int axis = 0; axis < 3; ++axis) {
    const double h = steps[axis];
    const double factor = h == 0 ? 0 : std::pow(2 * std::sin(k * n[axis] * h / 2) / h, 2);
    for (int rest = 0; rest < 1 << axis; ++rest)
      products[(1 << axis) + rest] = products[rest] * factor;
  }
  return products;
}

/// Each row has its right side last.
StencilWeights solve_positive_definite(
    std::array<std::array<double, product_count + 1>, product_count> rows) {
  for (int p = 0; p < product_count; ++p) {
    for (int row = 0; row < product_count; ++row) {
      const double factor = row == p ? 0 : rows[row][p] / rows[p][p];
      for (int q = 0; q <= product_count; ++q) rows[row][q] -= factor * rows[p][q];
    }
  }
  StencilWeights solution;
  for (int p = 0; p < product_count; ++p) solution[p] = rows[p].back() / rows[p][p];
  return solution;
}

}  // namespace

StencilWeights isotropic_weights(const Steps& steps) {
  const double x = steps[0] * steps[0], y = steps[1] * steps[1], z = steps[2] * steps[2];
  return {0, 1, 1, -(x + y) / 12, 1, -(x + z) / 12, -(y + z) / 12, (x * y + x * z + y * z) / 90};
}

/// Least squares for the change from the isotropic weights. A common factor is of no consequence,
/// so the weight of the finest axis stays.
StencilWeights fitted_weights(const Steps& steps, double k) {
  int finest = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (steps[axis] > 0 && steps[axis] < steps[finest]) finest = axis;
  }
  const int fixed = 1 << finest;
  const std::vector<Ray> rays = rays_for(steps);
  StencilWeights weights = isotropic_weights(steps);
  std::array<std::array<double, product_count + 1>, product_count> normal{};
  std::vector<StencilWeights> symbols(rays.size());
  StencilWeights mean{};
  for (std::size_t r = 0; r < rays.size(); ++r) {
    symbols[r] = product_symbols(steps, k, rays[r].direction);
    for (int p = 0; p < product_count; ++p) mean[p] += rays[r].share * symbols[r][p];
  }
  for (std::size_t r = 0; r < rays.size(); ++r) {
    // A deviation of the symbol over 2k is one of the wavenumber.
    std::array<double, product_count + 1> row{};
    for (int p = 1; p < product_count; ++p) {
      row[p] = (symbols[r][p] - mean[p]) / k;
      row.back() -= weights[p] * row[p];
    }
    row[fixed] = 0;
    for (int p = 0; p < product_count; ++p) {
      for (int q = 0; q <= product_count; ++q) normal[p][q] += rays[r].share * row[p] * row[q];
    }
  }
  // The ridge keeps the weights that hardly matter where they are.
  for (int p = 0; p < product_count; ++p) normal[p][p] += 1e-14 + 1e-9 * normal[p][p];
  const StencilWeights change = solve_positive_definite(normal);
  for (int p = 0; p < product_count; ++p) weights[p] += change[p];
  return weights;
}

/// The best weights vary as k², and an error in them turns the phase as k³. A thin bed can guide
/// a wave across the whole model, so a large share counts no more than a small one.
double typical_wavenumber(const std::vector<Band>& bands) {
  double moment = 0, total = 0;
  for (const auto& [k, share] : bands) {
    const double weight = std::min(share, 0.03) * std::pow(k / bands.back().k, 6);
    moment += weight * k * k;
    total += weight;
  }
  return std::sqrt(moment / total);
}

/// Multiplied out, a product of second differences is a sum of cos(k n·v), where v has the steps of
/// some of its axes. The mean of cos(k n·v) is sin(x) / x in 3D and J₀(x) in 2D, with x = k |v|.
/// Both are the series whose nth term is the one before times −x² / (2n (2n + dimensions − 2)).
MassSeries averaged_symbol(const Steps& steps, const StencilWeights& weights) {
  MassSeries series{MassSeries::most_terms, {}};
  const int dimensions = steps[1] == 0 ? 2 : 3;
  for (int product = 1; product < product_count; ++product) {
    if (dimensions == 2 && has_factor(product, 1)) continue;
    for (int cosines = product; cosines > 0; cosines = (cosines - 1) & product) {
      double term = weights[product], squared_length = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double square = steps[axis] * steps[axis];
        if (has_factor(product, axis)) term *= (has_factor(cosines, axis) ? -2 : 2) / square;
        if (has_factor(cosines, axis)) squared_length += square;
      }
      for (int n = 1; n <= series.count; ++n) {
        term *= -squared_length / (2 * n * (2 * n + dimensions - 2));
        series.terms[n - 1] += term;
      }
    }
  }
  return series;
}

double wavenumber_error(const Steps& steps, const StencilWeights& weights, const MassSeries& mass,
                        const std::vector<Band>& bands) {
  const std::vector<Ray> rays = rays_for(steps);
  double mean = 0;
  for (const auto& [k, share] : bands) {
    double worst = 0;
    for (const Ray& ray : rays) {
      const StencilWeights symbols = product_symbols(steps, k, ray.direction);
      double deviation = -mass(k * k).real();
      for (int p = 1; p < product_count; ++p) deviation += weights[p] * symbols[p];
      worst = std::max(worst, std::abs(deviation));
    }
    mean += share * std::min(k, worst / (2 * k * modulus(mass.derivative(k * k))));
  }
  return mean;
}

}  // namespace lytikos
