#include "sparse/src/waves/free_waves.hpp"

#include <algorithm>
#include <numeric>

#include <lytikos/core/launch.hpp>
#include <lytikos/dense/gemm.hpp>

namespace lytikos {
namespace {

/// The factors exp(−ik d x) along one axis, for the component d of each wave.
struct AxisFactors {
  PointRow row;
  FastComplex k;
  const double* components;
  /// If it is not null, each wave's factors are multiplied by its amplitude.
  const FastComplex* amplitudes;
  FastComplex* table;

  KOKKOS_FUNCTION FastComplex at(Index n, Index wave) const {
    return exp_i(k * (-components[wave] * row[n]));
  }
  KOKKOS_FUNCTION void operator()(Index n, Index wave) const {
    table[wave * row.count + n] = amplitudes ? amplitudes[wave] * at(n, wave) : at(n, wave);
  }
};

/// Sums each column of the table, times those factors.
struct SumAlongAxis {
  AxisFactors factors;
  FastComplex* sums;

  KOKKOS_FUNCTION void operator()(Index wave) const {
    FastComplex sum = 0;
    for (Index n = 0; n < factors.row.count; ++n)
      sum += factors.at(n, wave) * factors.table[wave * factors.row.count + n];
    sums[wave] = sum;
  }
};

struct SphericalWave {
  PointBox box;
  GreenFunction green;
  const double* centres;
  /// Null if the waves are to be computed.
  const FastComplex* table;

  KOKKOS_FUNCTION FastComplex operator()(Index wave, Index point) const {
    if (table) return table[wave * box.size() + point];
    const double* const centre = centres + 3 * wave;
    const Index row = point / box.z.count;
    return green(box.x[row / box.y.count] - centre[0], box.y[row % box.y.count] - centre[1],
                 box.z[point % box.z.count] - centre[2]);
  }
};

struct TabulateWaves {
  SphericalWave wave;
  FastComplex* table;

  KOKKOS_FUNCTION void operator()(Index point, Index n) const {
    table[n * wave.box.size() + point] = wave(n, point);
  }
};

/// Gives each chosen wave's sum over each plane of the box.
struct SumOverPlanes {
  SphericalWave wave;
  const Index* some;
  const FastComplex* q;
  FastComplex* sums;

  KOKKOS_FUNCTION void operator()(Index entry) const {
    const Index planes = wave.box.x.count, size = wave.box.y.count * wave.box.z.count,
                chosen = some[entry / planes], first = entry % planes * size;
    FastComplex sum = 0;
    for (Index point = first; point < first + size; ++point) sum += wave(chosen, point) * q[point];
    sums[entry] = sum;
  }
};

struct AddWaves {
  SphericalWave wave;
  const Index* some;
  const FastComplex* amplitudes;
  Index count;
  FastComplex* q;

  KOKKOS_FUNCTION void operator()(Index point) const {
    FastComplex sum = q[point];
    for (Index n = 0; n < count; ++n) sum += amplitudes[n] * wave(some[n], point);
    q[point] = sum;
  }
};

template <class Exec, class Value>
Array<Value, Exec> on_device(const Exec& exec, const std::vector<Value>& values) {
  return copy_to("lytikos::free_waves", exec, values.data(), values.size());
}

template <class Exec>
Array<FastComplex, Exec> wave_table(Index rows, Index columns) {
  return allocate<FastComplex, Exec>("lytikos::free_waves", rows, columns);
}

}  // namespace

template <class Exec>
PlaneWaves<Exec>::PlaneWaves(const Exec& exec, const PointBox& box, HostComplex k,
                             const std::vector<Point>& directions)
    : box_(box), k_(k), order_(directions.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(),
                   [&](Index a, Index b) { return directions[a][1] < directions[b][1]; });
  const auto waves = static_cast<Index>(order_.size());
  std::vector<double> x, y, z;
  for (Index n = 0; n < waves; ++n) {
    const Point& d = directions[order_[n]];
    if (y.empty() || d[1] != y.back()) {
      y.push_back(d[1]);
      groups_.push_back({n, n});
    }
    ++groups_.back().end;
    x.push_back(d[0]);
    z.push_back(d[2]);
  }
  const auto factors = [&](const PointRow& row, const std::vector<double>& components) {
    const auto given = on_device(exec, components);
    auto table = wave_table<Exec>(row.count, components.size());
    for_each_entry("lytikos::plane_waves", exec, row.count, components.size(),
                   AxisFactors{row, k_, given.data(), nullptr, table.data()});
    exec.fence();
    return table;
  };
  along_x_ = on_device(exec, x);
  of_y_ = factors(box.y, y);
  of_z_ = factors(box.z, z);
  sheets_ = wave_table<Exec>(box.x.count * box.z.count, groups_.size());
  lines_ = wave_table<Exec>(box.x.count, waves);
  amplitudes_ = wave_table<Exec>(waves, 1);
}

template <class Exec>
auto PlaneWaves<Exec>::sheet_of(std::size_t group) const -> Matrix {
  const Index nz = box_.z.count;
  return {sheets_.data() + group * nz, nz, box_.x.count, static_cast<Index>(groups_.size()) * nz};
}

template <class Exec>
auto PlaneWaves<Exec>::columns_of(const Array<FastComplex, Exec>& table, Index rows,
                                  Range waves) const -> Matrix {
  return Matrix::contiguous(table.data() + waves.begin * rows, rows, waves.size());
}

template <class Exec>
std::vector<HostComplex> PlaneWaves<Exec>::analyse(const Exec& exec, FastComplex* q) const {
  std::vector<HostComplex> amplitudes(order_.size());
  if (box_.size() == 0 || order_.empty()) return amplitudes;
  const Index nx = box_.x.count, ny = box_.y.count, nz = box_.z.count, groups = groups_.size();
  gemm_batch(exec, Op::plain, Op::plain, Matrix::contiguous(q, nz, ny),
             columns_of(of_y_, ny, {0, groups}), columns_of(sheets_, nz, {0, groups}),
             {nx, ny * nz, 0, groups * nz});
  for (Index g = 0; g < groups; ++g) {
    gemm(exec, Op::transpose, Op::plain, 1, sheet_of(g), columns_of(of_z_, nz, groups_[g]), 0,
         columns_of(lines_, nx, groups_[g]));
  }
  for_each_index(
      "lytikos::plane_waves", exec, order_.size(),
      SumAlongAxis{{box_.x, k_, along_x_.data(), nullptr, lines_.data()}, amplitudes_.data()});
  std::vector<FastComplex> sorted(order_.size());
  download(exec, sorted.data(), amplitudes_.data(), sorted.size());
  for (std::size_t n = 0; n < sorted.size(); ++n) amplitudes[order_[n]] = to_host(sorted[n]);
  return amplitudes;
}

template <class Exec>
void PlaneWaves<Exec>::synthesize(const Exec& exec, const HostComplex* amplitudes,
                                  FastComplex* q) const {
  if (box_.size() == 0) return;
  const Index nx = box_.x.count, ny = box_.y.count, nz = box_.z.count, groups = groups_.size();
  std::vector<FastComplex> sorted(order_.size());
  for (std::size_t n = 0; n < sorted.size(); ++n) sorted[n] = amplitudes[order_[n]];
  upload(exec, amplitudes_.data(), sorted.data(), sorted.size());
  for_each_entry("lytikos::plane_waves", exec, nx, order_.size(),
                 AxisFactors{box_.x, k_, along_x_.data(), amplitudes_.data(), lines_.data()});
  for (Index g = 0; g < groups; ++g) {
    gemm(exec, Op::plain, Op::transpose, 1, columns_of(of_z_, nz, groups_[g]),
         columns_of(lines_, nx, groups_[g]), 0, sheet_of(g));
  }
  gemm_batch(exec, Op::plain, Op::transpose, columns_of(sheets_, nz, {0, groups}),
             columns_of(of_y_, ny, {0, groups}), Matrix::contiguous(q, nz, ny),
             {nx, groups * nz, 0, ny * nz});
  exec.fence();
}

template <class Exec>
SphericalWaves<Exec>::SphericalWaves(const Exec& exec, const PointBox& box,
                                     const GreenFunction& green, const std::vector<Point>& centres)
    : box_(box), green_(green) {
  constexpr Index largest_table = Index{1} << 23;
  std::vector<double> coordinates;
  for (const Point& centre : centres)
    coordinates.insert(coordinates.end(), centre.begin(), centre.end());
  centres_ = on_device(exec, coordinates);
  const auto waves = static_cast<Index>(centres.size());
  if (waves * box.size() > largest_table) return;
  table_ = wave_table<Exec>(box.size(), waves);
  for_each_entry("lytikos::spherical_waves", exec, box.size(), waves,
                 TabulateWaves{{box, green, centres_.data(), nullptr}, table_.data()});
}

template <class Exec>
std::vector<HostComplex> SphericalWaves<Exec>::analyse(const Exec& exec, const FastComplex* q,
                                                       const std::vector<Index>& some) const {
  const Index planes = box_.x.count;
  const auto chosen = on_device(exec, some);
  const auto sums = wave_table<Exec>(planes, some.size());
  for_each_index(
      "lytikos::spherical_waves", exec, sums.size(),
      SumOverPlanes{{box_, green_, centres_.data(), table_.data()}, chosen.data(), q, sums.data()});
  std::vector<FastComplex> terms(sums.size());
  download(exec, terms.data(), sums.data(), terms.size());
  std::vector<HostComplex> amplitudes(some.size());
  for (std::size_t n = 0; n < terms.size(); ++n) amplitudes[n / planes] += to_host(terms[n]);
  return amplitudes;
}

template <class Exec>
void SphericalWaves<Exec>::synthesize(const Exec& exec, const std::vector<FastComplex>& amplitudes,
                                      const std::vector<Index>& some, FastComplex* q) const {
  const auto chosen = on_device(exec, some);
  const auto given = on_device(exec, amplitudes);
  for_each_index("lytikos::spherical_waves", exec, box_.size(),
                 AddWaves{{box_, green_, centres_.data(), table_.data()},
                          chosen.data(),
                          given.data(),
                          static_cast<Index>(some.size()),
                          q});
  exec.fence();
}

#define INSTANTIATE(Exec)          \
  template class PlaneWaves<Exec>; \
  template class SphericalWaves<Exec>;
LYTIKOS_FOR_EACH_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
