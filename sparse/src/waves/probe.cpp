#include "sparse/src/waves/probe.hpp"

#include <numeric>

#include "sparse/src/kernels/vectors.hpp"
#include "sparse/src/waves/coefficients.hpp"

namespace lytikos {
namespace {

using ProbeNumber = Kokkos::complex<double>;

Footprint footprint_of(const Medium& medium, Range planes, const Point& point) {
  Footprint footprint{};
  for (int axis = 0; axis < 3; ++axis) {
    Range& nodes = footprint.nodes[axis];
    for (const auto& [node, weight] : taps_at(medium, axis, point[axis])) {
      if (axis == 0 && !planes.contains(node)) continue;
      nodes = {nodes.empty() ? node : nodes.begin, node + 1};
      footprint.weights[axis][node - nodes.begin] = weight;
    }
    if (nodes.empty()) return {};
  }
  return footprint;
}

template <class Scalar>
struct SamplePoints {
  const Index* points;
  const Footprint* footprints;
  const TouchedRow* rows;
  const Index* touched;
  const ProbeNumber* factors;
  Index ny;
  const Scalar* x;
  ProbeNumber* values;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const Footprint& point = footprints[points[n]];
    ProbeNumber sum = 0;
    for (Index i = 0; i < point.nodes[0].size(); ++i) {
      for (Index j = 0; j < point.nodes[1].size(); ++j) {
        const Index row = (point.nodes[0].begin + i) * ny + point.nodes[1].begin + j;
        const Index first = rows[row].start + point.nodes[2].begin;
        const Scalar* const run = x + touched[first];
        ProbeNumber along_z = 0;
        for (Index k = 0; k < point.nodes[2].size(); ++k)
          along_z += point.weights[2][k] * (factors[first + k] * scalar_cast<ProbeNumber>(run[k]));
        sum += point.weights[0][i] * point.weights[1][j] * along_z;
      }
    }
    values[n] = sum;
  }
};

/// Each entry adds up its own points in their order, so the sum does not depend on the threads.
template <class Scalar>
struct SpreadPoints {
  const ProbeNumber* values;
  const Footprint* footprints;
  const TouchedRow* rows;
  const int* points_by_row;
  const Index* touched;
  const ProbeNumber* factors;
  Index first_row, ny, nz;
  Scalar* b;

  KOKKOS_FUNCTION void operator()(Index entry) const {
    const Index row = touched[entry] / nz - first_row, k = touched[entry] % nz;
    const Index i = row / ny, j = row % ny;
    ProbeNumber sum = 0;
    for (Index n = rows[row].points.begin; n < rows[row].points.end; ++n) {
      const Footprint& point = footprints[points_by_row[n]];
      if (!point.nodes[2].contains(k)) continue;
      sum += point.weights[0][i - point.nodes[0].begin] *
             point.weights[1][j - point.nodes[1].begin] *
             point.weights[2][k - point.nodes[2].begin] * values[points_by_row[n]];
    }
    b[touched[entry]] = scalar_cast<Scalar>(factors[entry] * sum);
  }
};

template <class Exec, class Item>
Array<Item, Exec> probe_table(const Exec& exec, const std::vector<Item>& items) {
  return copy_to("lytikos::probe", exec, items.data(), items.size());
}

}  // namespace

template <class Scalar, class Exec>
Probe<Scalar, Exec>::Probe(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                           const std::string& what, const std::vector<Point>& points)
    : slabs_(H.slabs()) {
  const Index ny = slabs_.grid()[1], nz = slabs_.grid()[2];
  slabs_.comm().collectively([&] {
    std::vector<Footprint> footprints;
    Range planes{slabs_.planes().end, 0};
    for (const Point& point : points) {
      H.medium().check_inside(what, point);
      const Range x =
          footprints.emplace_back(footprint_of(H.medium(), slabs_.planes(), point)).nodes[0];
      if (!x.empty()) planes = {smaller(planes.begin, x.begin), larger(planes.end, x.end)};
    }
    first_plane_ = planes.begin - slabs_.planes().begin;

    std::vector<std::vector<int>> by_row(planes.empty() ? 0 : planes.size() * ny);
    for (int p = 0; p < static_cast<int>(points.size()); ++p) {
      Range &x = footprints[p].nodes[0], &y = footprints[p].nodes[1];
      x = {x.begin - planes.begin, x.end - planes.begin};
      for (Index n = 0; n < x.size() * y.size(); ++n)
        by_row[(x.begin + n / y.size()) * ny + y.begin + n % y.size()].push_back(p);
    }

    FieldFactor factor(H.medium(), H.scheme());
    std::vector<TouchedRow> rows(by_row.size());
    std::vector<int> listed;
    std::vector<Index> touched;
    std::vector<Number> factors;
    for (Index row = 0; row < static_cast<Index>(rows.size()); ++row) {
      Range run{nz, 0};
      for (const int p : by_row[row]) {
        const Range z = footprints[p].nodes[2];
        run = {smaller(run.begin, z.begin), larger(run.end, z.end)};
      }
      const auto before = static_cast<Index>(listed.size());
      listed.insert(listed.end(), by_row[row].begin(), by_row[row].end());
      rows[row] = {static_cast<Index>(touched.size()) - run.begin,
                   {before, static_cast<Index>(listed.size())}};
      for (Index k = run.begin; k < run.end; ++k) {
        touched.push_back((first_plane_ * ny + row) * nz + k);
        factors.push_back(from_host<Number>(factor(planes.begin + row / ny, row % ny, k)));
      }
    }
    footprints_ = probe_table(exec, footprints);
    rows_ = probe_table(exec, rows);
    points_by_row_ = probe_table(exec, listed);
    touched_ = probe_table(exec, touched);
    factors_ = probe_table(exec, factors);
    chosen_ = allocate<Index, Exec>("lytikos::probe", points.size());
    values_ = allocate<Number, Exec>("lytikos::probe", points.size());
  });
  slabs_.comm().require_same("the number of points", points.size());
}

template <class Scalar, class Exec>
std::vector<Index> Probe<Scalar, Exec>::all() const {
  std::vector<Index> places(footprints_.size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

template <class Scalar, class Exec>
std::vector<HostComplex> Probe<Scalar, Exec>::sample(const Exec& exec, const Scalar* x,
                                                     const std::vector<Index>& some) const {
  std::vector<HostComplex> values(some.size());
  // `some` may name a point twice, and so be longer than the room for it.
  const Range all_chosen{0, static_cast<Index>(some.size())};
  for (Index first = 0; first < all_chosen.end; first += chosen_.size()) {
    const Index count = all_chosen.piece(first, chosen_.size()).size();
    upload(exec, chosen_.data(), some.data() + first, count);
    for_each_index(
        "lytikos::sample", exec, count,
        SamplePoints<Scalar>{chosen_.data(), footprints_.data(), rows_.data(), touched_.data(),
                             factors_.data(), slabs_.grid()[1], x, values_.data()});
    download(exec, reinterpret_cast<double*>(values.data() + first),
             reinterpret_cast<const double*>(values_.data()), 2 * count);
  }
  slabs_.comm().sum(reinterpret_cast<double*>(values.data()), 2 * values.size());
  return values;
}

template <class Scalar, class Exec>
void Probe<Scalar, Exec>::spread(const Exec& exec, const std::vector<HostComplex>& values,
                                 const std::vector<Index>& some, Scalar* b) const {
  std::vector<Number> of_all(values_.size());
  for (std::size_t n = 0; n < some.size(); ++n) of_all[some[n]] += from_host<Number>(values[n]);
  upload(exec, values_.data(), of_all.data(), of_all.size());
  Vectors<Scalar, Exec>::clear(exec, Array<Scalar, Exec>(b, slabs_.local_size()));
  const Index ny = slabs_.grid()[1];
  for_each_index("lytikos::spread", exec, touched_.size(),
                 SpreadPoints<Scalar>{values_.data(), footprints_.data(), rows_.data(),
                                      points_by_row_.data(), touched_.data(), factors_.data(),
                                      first_plane_ * ny, ny, slabs_.grid()[2], b});
  exec.fence();
}

#define INSTANTIATE(Scalar, Exec) template class Probe<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
