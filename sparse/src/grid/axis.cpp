#include "sparse/src/grid/axis.hpp"

namespace lytikos {
namespace {

Tridiagonal zero_tridiagonal(Index size) {
  const std::vector<std::complex<double>> zeros(size);
  return {zeros, zeros, zeros};
}

}  // namespace

Axis::Complex Axis::cell(Index i) const {
  if (!exists()) return step;
  const double before = i == 0 && halves_cell[0] ? 2 : 1,
               after = i == size() - 1 && halves_cell[1] ? 2 : 1;
  return std::sqrt(after * (at(i + 1) - at(i)) * before * (at(i) - at(i - 1)));
}

std::vector<Axis::Complex> Axis::centre_from_before() const {
  std::vector<Complex> centre(size());
  for (Index i = 0; exists() && i < size(); ++i) centre[i] = 1.0 / (at(i) - at(i - 1)) / cell(i);
  return centre;
}

Range Axis::plain_rows() const {
  const Tridiagonal T = second_difference();
  const auto is_plain = [&, square = step * step](Index i) {
    return std::abs(T.lower[i] * square + 1.0) + std::abs(T.upper[i] * square + 1.0) < 1e-10;
  };
  Range rows;
  while (rows.begin < size() && !is_plain(rows.begin)) ++rows.begin;
  for (rows.end = rows.begin; rows.end < size() && is_plain(rows.end);) ++rows.end;
  return rows;
}

Tridiagonal Axis::second_difference() const {
  Tridiagonal T = zero_tridiagonal(size());
  for (Index i = 0; exists() && i < size(); ++i) {
    const Complex before = 1.0 / (at(i) - at(i - 1)), after = 1.0 / (at(i + 1) - at(i));
    T.centre[i] = (before + after) / cell(i);
    if (i > 0) T.lower[i] = T.upper[i - 1] = -before / std::sqrt(cell(i - 1)) / std::sqrt(cell(i));
  }
  return T;
}

Tridiagonal Axis::neumann_difference() const {
  Tridiagonal T = zero_tridiagonal(size());
  for (Index i = 0; i < size(); ++i) {
    if (i > 0) T.lower[i] = -1.0 / (at(i) - at(i - 1)) / cell(i);
    if (i + 1 < size()) T.upper[i] = -1.0 / (at(i + 1) - at(i)) / cell(i);
    T.centre[i] = -T.lower[i] - T.upper[i];
  }
  return T;
}

}  // namespace lytikos
