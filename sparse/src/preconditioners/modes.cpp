#include "sparse/src/preconditioners/modes.hpp"

#include <algorithm>
#include <cmath>

#include <lytikos/core/scalar.hpp>

namespace lytikos {
namespace {

using Numbers = std::vector<std::complex<double>>;

double size_by_parts(std::complex<double> z) { return std::abs(z.real()) + std::abs(z.imag()); }

/// The implicit QL iteration, with complex rotations for which c² + s² = 1. `e[i]` couples i and
/// i + 1, and the last is zero.
Numbers eigenvalues(Numbers d, Numbers e) {
  const auto n = static_cast<Index>(d.size());
  for (Index first = 0; first < n; ++first) {
    for (int sweeps = 0; sweeps < 60; ++sweeps) {
      Index last = first;
      while (last + 1 < n &&
             size_by_parts(e[last]) >
                 unit_roundoff<double> * (size_by_parts(d[last]) + size_by_parts(d[last + 1])))
        ++last;
      if (last == first) break;
      // The shift is the nearer eigenvalue of the leading 2 x 2 block.
      const auto gap = (d[first + 1] - d[first]) / (2.0 * e[first]),
                 root = std::sqrt(gap * gap + 1.0);
      const auto shift =
          d[first] -
          e[first] / (std::norm(gap + root) > std::norm(gap - root) ? gap + root : gap - root);
      std::complex<double> c = 1, s = 1, moved = 0, chased = d[last] - shift;
      for (Index i = last - 1; i >= first; --i) {
        const auto bulge = s * e[i], kept = c * e[i];
        e[i + 1] = std::sqrt(bulge * bulge + chased * chased);
        const auto inverse = 1.0 / e[i + 1];
        s = bulge * inverse;
        c = chased * inverse;
        const auto below = d[i + 1] - moved, turn = (d[i] - below) * s + 2.0 * c * kept;
        moved = s * turn;
        d[i + 1] = below + moved;
        chased = c * turn - kept;
      }
      d[first] -= moved;
      e[first] = chased;
      e[last] = 0;
    }
  }
  return d;
}

/// Factors T − λ from both ends, and solves outwards from the row where the two meet with the least
/// pivot. Returns the vector, and improves λ by its Rayleigh quotient.
Numbers eigenvector(const Numbers& d, const Numbers& e, std::complex<double>& value) {
  const auto n = static_cast<Index>(d.size());
  const auto over = [](std::complex<double> coupling, std::complex<double> pivot) {
    return coupling / (pivot == 0.0 ? unit_roundoff<double> * coupling : pivot);
  };
  Numbers down(n), up(n), v(n);
  for (Index i = 0, j = n - 1; i < n; ++i, --j) {
    down[i] = d[i] - value - (i > 0 ? e[i - 1] * over(e[i - 1], down[i - 1]) : 0);
    up[j] = d[j] - value - (i > 0 ? e[j] * over(e[j], up[j + 1]) : 0);
  }
  const auto pivot = [&](Index i) { return down[i] + up[i] - (d[i] - value); };
  Index twist = 0;
  for (Index i = 1; i < n; ++i) twist = std::norm(pivot(i)) < std::norm(pivot(twist)) ? i : twist;
  v[twist] = 1;
  for (Index i = twist; i > 0; --i) v[i - 1] = -over(e[i - 1], down[i - 1]) * v[i];
  for (Index i = twist + 1; i < n; ++i) v[i] = -over(e[i - 1], up[i]) * v[i - 1];
  std::complex<double> square = 0;
  for (const auto& entry : v) square += entry * entry;
  value += pivot(twist) / square;
  const auto scale = 1.0 / std::sqrt(square);
  for (auto& entry : v) entry *= scale;
  return v;
}

/// Adds the modes of (d, e), each as unfold(vector) makes it.
template <class Unfold>
void add_modes(const Numbers& d, const Numbers& e, Modes& modes, const Unfold& unfold) {
  for (std::complex<double> value : eigenvalues(d, e)) {
    eigenvector(d, e, value);
    const Numbers vector = unfold(eigenvector(d, e, value));
    modes.values.push_back(value);
    modes.vectors.insert(modes.vectors.end(), vector.begin(), vector.end());
  }
}

}  // namespace

Modes modes_of(const Tridiagonal& T, bool mirrored) {
  const auto n = static_cast<Index>(T.centre.size()), half = n / 2;
  Modes modes;
  if (!mirrored || n == 1) {
    add_modes(T.centre, T.upper, modes, [](const Numbers& v) { return v; });
    return modes;
  }
  for (const double sign : {1.0, -1.0}) {
    const Index size = half + (n % 2 == 1 && sign > 0);
    Numbers d(T.centre.begin(), T.centre.begin() + size),
        e(T.upper.begin(), T.upper.begin() + size);
    if (n % 2 == 0) d.back() += sign * e.back();
    if (size > half) e[half - 1] *= std::sqrt(2.0);
    e.back() = 0;
    add_modes(d, e, modes, [&](const Numbers& v) {
      Numbers whole(n);
      if (size > half) whole[half] = v[half];
      for (Index i = 0; i < half; ++i) whole[n - 1 - i] = sign * (whole[i] = v[i] / std::sqrt(2.0));
      return whole;
    });
  }
  return modes;
}

}  // namespace lytikos
