#include "sparse/src/waves/resampler.hpp"

namespace lytikos {
namespace {

Cell operator+(const Cell& a, const Cell& b) { return {a.weight + b.weight, a.mass + b.mass}; }

bool differ(const Cell& a, const Cell& b, double tolerance) {
  return abs1(a.weight - b.weight) + abs1(a.mass - b.mass) > tolerance * abs1(a.weight);
}

template <class CellAt>
bool has_jump(const CellAt& cell_at, double tolerance) {
  bool found = false;
  for (int n = 1; n + 1 < most_taps; ++n) found |= differ(cell_at(n - 1), cell_at(n), tolerance);
  return found;
}

template <class CellAt>
LineOfCells line_of(const CellAt& cell_at) {
  LineOfCells line;
  for (int n = 0; n + 1 < most_taps; ++n) line[n] = cell_at(n);
  return line;
}

/// Sets `value` to the sum over the taps of unknown_at(n), or adds to those if `Transposed`.
template <bool Transposed, class Weights, class UnknownAt, class Value>
void blend_taps(const Weights& weights, const UnknownAt& unknown_at, Value& value) {
  if constexpr (Transposed) {
    const FastComplex given = value;
    for (int n = 0; n < most_taps; ++n) unknown_at(n) += weights[n] * given;
  } else {
    FastComplex sum = 0;
    for (int n = 0; n < most_taps; ++n) sum += weights[n] * unknown_at(n);
    value = sum;
  }
}

/// The same with the weights for the line of cells that cell_at(n) gives, if is_rough() says so.
template <bool Transposed, class IsRough, class CellAt, class UnknownAt, class Value>
void blend_line(const Taps& taps, const IsRough& is_rough, const CellAt& cell_at,
                const UnknownAt& unknown_at, Value& value) {
  if (taps.is_on_unknown) {
    if constexpr (Transposed) unknown_at(own_cell) += taps.plain[own_cell] * value;
    else value = taps.plain[own_cell] * unknown_at(own_cell);
  } else if (!is_rough()) {
    blend_taps<Transposed>(taps.plain, unknown_at, value);
  } else {
    blend_taps<Transposed>(taps.weights_in(line_of(cell_at)), unknown_at, value);
  }
}

/// Sets the `weights` for the line of cells that cell_at(n) gives. Returns whether they are other
/// than the plain ones.
template <class CellAt>
bool weigh_line(const Taps& taps, const CellAt& cell_at, double tolerance, TapWeights& weights) {
  const bool is_rough = !taps.is_on_unknown && has_jump(cell_at, tolerance);
  if (is_rough) weights = taps.weights_in(line_of(cell_at));
  else std::copy_n(taps.plain, most_taps, weights.begin());
  return is_rough;
}

/// The sum over the unknowns around a node, in `planes` whose rows have the given `length`.
FastComplex weighted_sum(const std::array<const Taps*, 3>& taps,
                         const std::array<TapWeights, 3>& weights, const FastComplex* const* planes,
                         Index length) {
  SumOfProducts<FastComplex, false> along_z[most_taps];
  for (int a = 0; a < most_taps; ++a) {
    for (int b = 0; b < most_taps; ++b) {
      if (taps[0]->signs[a] == 0 || taps[1]->signs[b] == 0) continue;
      const FastComplex across = weights[0][a] * weights[1][b];
      const FastComplex* const row = planes[a] + taps[1]->unknowns[b] * length;
      for (int c = 0; c < most_taps; ++c)
        along_z[c].add(doubled<0>(across), doubled<1>(across), row[taps[2]->unknowns[c]]);
    }
  }
  FastComplex sum = 0;
  for (int c = 0; c < most_taps; ++c) sum += weights[2][c] * along_z[c]();
  return sum;
}

}  // namespace

GridTaps taps_of_grid(const Discretization& scheme, const Medium& onto) {
  GridTaps taps;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisInterpolation interpolation(scheme, axis);
    for (Index n = 0; n < onto.nodes[axis]; ++n)
      taps[axis].push_back(interpolation.at(onto.origin[axis] + n * onto.spacing[axis]));
  }
  return taps;
}

Resampler::Resampler(const Medium& medium, const Discretization& scheme, const GridTaps& taps,
                     double tolerance, const HostField& field, const IncidentOnGrid* incident)
    : taps_(taps),
      incident_(medium.has_cells() ? incident : nullptr),
      tolerance_(tolerance),
      has_cells_(medium.has_cells()),
      ny_(scheme.layout(1).unknowns()),
      nz_(scheme.layout(2).unknowns()),
      rows_of_cells_(scheme.layout(1).sites()),
      material_(medium, scheme),
      cells_(most_taps + 2, rows_of_cells_ * (nz_ + 1),
             [this](Index i, Cell* plane) {
               for (Index j = 0; j < rows_of_cells_; ++j)
                 std::copy_n(material_.row(i, j).begin(), nz_ + 1, plane + j * (nz_ + 1));
             }),
      around_lines_(most_taps + 2, ny_ * nz_,
                    [this](Index i, Cell* plane) {
                      const Index next = rows_of_cells_ > 1 ? nz_ + 1 : 0;
                      for (Index j = 0; j < ny_; ++j) {
                        const Cell* const row = cells_(i) + j * next;
                        for (Index k = 0; k < nz_; ++k)
                          *plane++ = row[k] + row[k + 1] + row[next + k] + row[next + k + 1];
                      }
                    }),
      jumps_(2, rows_of_cells_ * (nz_ + 1), [this](Index i, int* plane) { count_jumps(i, plane); }),
      field_(most_taps, ny_ * nz_,
             [this, field](Index i, FastComplex* plane) {
               field(i, plane);
               if (incident_) incident_->add_plane(i, plane);
             }),
      plane_(ny_ * nz_),
      row_(nz_) {
  if (!incident_) return;
  const HostField wave = [this](Index i, FastComplex* plane) {
    std::fill_n(plane, ny_ * nz_, FastComplex());
    incident_->add_plane(i, plane);
  };
  plain_ = std::make_unique<Resampler>(medium, scheme, taps, tolerance, wave, nullptr);
  plain_->follows_cells_ = false;
}

void Resampler::count_jumps(Index i, int* counts) {
  const Cell* row = cells_(i);
  for (Index j = 0; j < rows_of_cells_; ++j, row += nz_ + 1, counts += nz_ + 1) {
    counts[0] = 0;
    for (Index k = 0; j > 0 && k <= nz_; ++k)
      counts[0] += differ(row[k], row[k - nz_ - 1], tolerance_);
    for (Index k = 1; k <= nz_; ++k)
      counts[k] = counts[k - 1] + differ(row[k], row[k - 1], tolerance_);
  }
}

template <bool Transposed, class Unknown>
void Resampler::along_x(const Taps& taps, Unknown* const* planes) {
  const Cell* cells[most_taps - 1] = {};
  for (int n = 0; follows_cells_ && !taps.is_on_unknown && n + 1 < most_taps; ++n)
    cells[n] = around_lines_(taps.cells[n]);
  for (Index at = 0; at < ny_ * nz_; ++at) {
    const auto cell_at = [&](int n) { return cells[n][at]; };
    blend_line<Transposed>(
        taps, [&] { return follows_cells_ && has_jump(cell_at, tolerance_); }, cell_at,
        [&](int n) -> Unknown& { return planes[n][at]; }, plane_[at]);
  }
}

template <bool Transposed>
void Resampler::along_y(const Taps& x, Index j) {
  const Taps& taps = taps_[1][j];
  const Cell* const cells = follows_cells_ ? cells_(x.cells[own_cell]) : nullptr;
  bool is_rough = false;
  for (int n = 1; follows_cells_ && n + 1 < most_taps; ++n)
    is_rough = is_rough ||
               jumps_(x.cells[own_cell])[larger(taps.cells[n - 1], taps.cells[n]) * (nz_ + 1)] > 0;
  for (Index k = 0; k < nz_; ++k) {
    const auto cell_at = [&](int n) {
      const Cell* const row = cells + taps.cells[n] * (nz_ + 1);
      return row[k] + row[k + 1];
    };
    blend_line<Transposed>(
        taps, [&] { return is_rough && has_jump(cell_at, tolerance_); }, cell_at,
        [&](int n) -> FastComplex& { return plane_[taps.unknowns[n] * nz_ + k]; }, row_[k]);
  }
}

template <bool Transposed, class Value>
void Resampler::along_z(const Taps& x, Index j, Value* row) {
  const Index first = taps_[1][j].cells[own_cell] * (nz_ + 1);
  const Cell* const cells = follows_cells_ ? cells_(x.cells[own_cell]) + first : nullptr;
  const int* const jumps = follows_cells_ ? jumps_(x.cells[own_cell]) + first : nullptr;
  FastComplex* const unknowns = row_.data();
  for (const Taps& taps : taps_[2]) {
    const Index own = taps.cells[own_cell];
    const auto is_rough = [&] {
      return jumps &&
             jumps[smaller(own + own_cell, nz_)] != jumps[larger<Index>(own - own_cell, 0)];
    };
    blend_line<Transposed>(
        taps, is_rough, [&](int n) { return cells[taps.cells[n]]; },
        [&](int n) -> FastComplex& { return unknowns[taps.unknowns[n]]; }, *row++);
  }
}

auto Resampler::planes_around(const Taps& x) -> Planes {
  Planes planes;
  for (int n = 0; n < most_taps; ++n)
    planes[n] = field_(x.unknowns[x.is_on_unknown ? own_cell : n]);
  return planes;
}

void Resampler::run_passes(Index i, FastComplex* values) {
  const Taps& x = taps_[0][i];
  along_x<false>(x, planes_around(x).data());
  for (Index j = 0; j < static_cast<Index>(taps_[1].size()); ++j) {
    along_y<false>(x, j);
    along_z<false>(x, j, values + j * taps_[2].size());
  }
}

void Resampler::subtract_incident(Index i, FastComplex* values) {
  if (!plain_) return;
  std::vector<FastComplex> wave(taps_[1].size() * taps_[2].size());
  plain_->run_passes(i, wave.data());
  for (const FastComplex& term : wave) *values++ -= term;
}

void Resampler::interpolate(Index i, FastComplex* values) {
  run_passes(i, values);
  subtract_incident(i, values);
}

/// Plain passes give all the nodes whose three lines of cells are uniform.
void Resampler::sample(Index i, FastComplex* values) {
  follows_cells_ = false;
  run_passes(i, values);
  follows_cells_ = has_cells_;
  const Taps& x = taps_[0][i];
  const Planes planes = planes_around(x);
  const Cell* cells[most_taps - 1] = {};
  for (int n = 0; has_cells_ && n + 1 < most_taps; ++n) cells[n] = cells_(x.cells[n]);
  FastComplex* value = values;
  for (std::size_t j = 0; has_cells_ && j < taps_[1].size(); ++j) {
    const Taps& y = taps_[1][j];
    for (const Taps& z : taps_[2]) {
      const auto cell = [&](int a, int b, int c) {
        return cells[a][y.cells[b] * (nz_ + 1) + z.cells[c]];
      };
      std::array<TapWeights, 3> weights;
      const bool is_rough[] = {
          weigh_line(
              x, [&](int n) { return cell(n, own_cell, own_cell); }, tolerance_, weights[0]),
          weigh_line(
              y, [&](int n) { return cell(own_cell, n, own_cell); }, tolerance_, weights[1]),
          weigh_line(
              z, [&](int n) { return cell(own_cell, own_cell, n); }, tolerance_, weights[2])};
      if (is_rough[0] || is_rough[1] || is_rough[2])
        *value = weighted_sum({&x, &y, &z}, weights, planes.data(), nz_);
      ++value;
    }
  }
  subtract_incident(i, values);
}

void Resampler::add_transpose(Index i, const FastComplex* values,
                              const std::function<FastComplex*(Index)>& plane_of) {
  const Taps& x = taps_[0][i];
  std::fill(plane_.begin(), plane_.end(), FastComplex());
  for (Index j = 0; j < static_cast<Index>(taps_[1].size()); ++j) {
    std::fill(row_.begin(), row_.end(), FastComplex());
    along_z<true>(x, j, values + j * taps_[2].size());
    along_y<true>(x, j);
  }
  FastComplex* planes[most_taps];
  for (int n = 0; n < most_taps; ++n) planes[n] = plane_of(x.unknowns[n]);
  along_x<true>(x, planes);
}

}  // namespace lytikos
