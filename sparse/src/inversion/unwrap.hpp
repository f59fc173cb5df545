#pragma once

#include <lytikos/core/compat/math.hpp>

#include "sparse/src/kernels/fourier.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

/// Returns the phases of a periodic image, each on the branch nearest to the surface whose slopes
/// fit the wrapped ones in least squares. That surface is zero on average in the `quiet` column.
inline std::vector<double> unwrapped_phases(const std::vector<HostComplex>& image, Index rows,
                                            Index columns, Index quiet) {
  std::vector<HostComplex> surface(image.size());
  for (Index at = 0; at < rows * columns; ++at) {
    const Index right = at - at % columns + (at + 1) % columns,
                below = (at + columns) % (rows * columns);
    for (const Index next : {right, below}) {
      const double rise = std::arg(image[next] * std::conj(image[at]));
      surface[at] -= rise;
      surface[next] += rise;
    }
  }
  Fourier(rows, columns, FourierSign::minus).transform(surface);
  const auto second_difference = [](Index n, Index length) {
    return 2 - 2 * std::cos(2 * math::pi * static_cast<double>(n) / static_cast<double>(length));
  };
  surface[0] = 0;
  for (Index at = 1; at < rows * columns; ++at) {
    surface[at] /= static_cast<double>(rows * columns) * (second_difference(at % columns, columns) +
                                                          second_difference(at / columns, rows));
  }
  Fourier(rows, columns, FourierSign::plus).transform(surface);

  double level = 0;
  for (Index row = 0; row < rows; ++row)
    level += surface[row * columns + quiet].real() / static_cast<double>(rows);
  std::vector<double> phases(image.size());
  for (std::size_t at = 0; at < phases.size(); ++at) {
    const double smooth = surface[at].real() - level;
    phases[at] = smooth + std::remainder(std::arg(image[at]) - smooth, 2 * math::pi);
  }
  return phases;
}

}  // namespace lytikos
