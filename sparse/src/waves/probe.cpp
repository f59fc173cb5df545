#include "sparse/src/waves/probe.hpp"

#include <numeric>

#include "sparse/src/kernels/vectors.hpp"
#include "sparse/src/waves/field_factor.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct PointSamples {
  const Index* points;
  const Footprint* footprints;
  const TouchedRow* rows;
  const Index* touched;
  const FastComplex* factors;
  Index ny;
  const Scalar* x;
  FastComplex* values;

  /// The weighted sum of the field. Along `axis`, it takes only the node number `tap`, unweighted.
  KOKKOS_FORCEINLINE_FUNCTION FastComplex sum(const Footprint& point, int axis, Index tap) const {
    const auto taps = [&](int a) {
      return a == axis ? Range{tap, smaller(tap + 1, point.nodes[a].size())}
                       : Range{0, point.nodes[a].size()};
    };
    const auto weighted = [&](int a, Index n, const FastComplex& value) {
      return a == axis ? value : point.weights[a][n] * value;
    };
    const Range along_x = taps(0), along_y = taps(1), along_z = taps(2);
    FastComplex total = 0;
    for (Index i = along_x.begin; i < along_x.end; ++i) {
      for (Index j = along_y.begin; j < along_y.end; ++j) {
        const Index row = (point.nodes[0].begin + i) * ny + point.nodes[1].begin + j;
        const Index first = rows[row].start + point.nodes[2].begin;
        const Scalar* const run = x + touched[first];
        FastComplex of_row = 0;
        for (Index k = along_z.begin; k < along_z.end; ++k)
          of_row += weighted(2, k, factors[first + k] * scalar_cast<FastComplex>(run[k]));
        total += weighted(0, i, weighted(1, j, of_row));
      }
    }
    return total;
  }
};

template <class Scalar>
struct SamplePoints : PointSamples<Scalar> {
  KOKKOS_FUNCTION void operator()(Index n) const {
    this->values[n] = this->sum(this->footprints[this->points[n]], -1, 0);
  }
};

template <class Scalar>
struct SampleByWeights : PointSamples<Scalar> {
  KOKKOS_FUNCTION void operator()(Index n) const {
    this->values[n] = this->sum(this->footprints[this->points[n / (3 * most_taps)]],
                                static_cast<int>(n / most_taps % 3), n % most_taps);
  }
};

/// Each entry adds up its own points in their order, so the sum does not depend on the threads.
template <class Scalar>
struct SpreadPoints {
  const FastComplex* values;
  const Footprint* footprints;
  const TouchedRow* rows;
  const int* points_by_row;
  const Index* touched;
  const FastComplex* factors;
  Index first_row, ny, nz;
  Scalar* b;

  KOKKOS_FUNCTION void operator()(Index entry) const {
    const Index row = touched[entry] / nz - first_row, k = touched[entry] % nz;
    const Index i = row / ny, j = row % ny;
    FastComplex sum = 0;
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

/// The bytes of the items, padded to whole numbers of the most strictly aligned type.
template <class Item>
std::vector<FastComplex> as_table(const std::vector<Item>& items) {
  const Index bytes = items.size() * sizeof(Item);
  std::vector<FastComplex> table(divide_up(bytes, sizeof(FastComplex)));
  std::copy_n(reinterpret_cast<const char*>(items.data()), bytes,
              reinterpret_cast<char*>(table.data()));
  return table;
}

}  // namespace

template <class Scalar, class Exec>
Probe<Scalar, Exec>::Probe(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                           const std::vector<Point>& points)
    : slabs_(H.slabs()) {
  slabs_.comm().collectively([&] {
    Footprints footprints(H.medium(), H.scheme(), slabs_.planes());
    for (const Point& point : points) {
      on_host_.push_back(footprints.at(point));
      plain_.push_back(footprints.plain_at(point));
    }
    upload_tables(exec, H);
  });
  slabs_.comm().require_same("the number of points", points.size());
}

template <class Scalar, class Exec>
Probe<Scalar, Exec>::Probe(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                           std::vector<Footprint> footprints)
    : slabs_(H.slabs()), on_host_(std::move(footprints)) {
  slabs_.comm().collectively([&] { upload_tables(exec, H); });
}

template <class Scalar, class Exec>
void Probe<Scalar, Exec>::upload_tables(const Exec& exec,
                                        const HelmholtzOperator<Scalar, Exec>& H) {
  const Index ny = slabs_.grid()[1], nz = slabs_.grid()[2];
  std::vector<Footprint> footprints = on_host_;
  Range planes{slabs_.planes().end, 0};
  for (const Footprint& footprint : footprints) {
    const Range x = footprint.nodes[0];
    if (!x.empty()) planes = {smaller(planes.begin, x.begin), larger(planes.end, x.end)};
  }
  first_plane_ = planes.begin - slabs_.planes().begin;

  std::vector<std::vector<int>> by_row(planes.empty() ? 0 : planes.size() * ny);
  for (int p = 0; p < static_cast<int>(footprints.size()); ++p) {
    Range &x = footprints[p].nodes[0], &y = footprints[p].nodes[1];
    x = {x.begin - planes.begin, x.end - planes.begin};
    for (Index n = 0; n < x.size() * y.size(); ++n)
      by_row[(x.begin + n / y.size()) * ny + y.begin + n % y.size()].push_back(p);
  }

  FieldFactor factor(H.medium(), H.scheme());
  std::vector<TouchedRow> rows(by_row.size());
  std::vector<int> listed;
  std::vector<Index> touched;
  std::vector<FastComplex> factors;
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
      factors.emplace_back(factor(planes.begin + row / ny, row % ny, k));
    }
  }
  tables_ = {exec,
             {as_table(footprints), as_table(rows), as_table(listed), as_table(touched), factors}};
  footprints_ = reinterpret_cast<const Footprint*>(tables_[0]);
  rows_ = reinterpret_cast<const TouchedRow*>(tables_[1]);
  points_by_row_ = reinterpret_cast<const int*>(tables_[2]);
  touched_ = reinterpret_cast<const Index*>(tables_[3]);
  factors_ = tables_[4];
  touched_count_ = static_cast<Index>(touched.size());
  chosen_ = allocate<Index, Exec>("lytikos::probe", footprints.size());
  values_ = allocate<FastComplex, Exec>("lytikos::probe", footprints.size());
}

template <class Scalar, class Exec>
std::vector<Index> Probe<Scalar, Exec>::all() const {
  std::vector<Index> places(on_host_.size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

template <class Scalar, class Exec>
template <class Kernel>
std::vector<FastComplex> Probe<Scalar, Exec>::gather(const Exec& exec, const Scalar* x,
                                                     const std::vector<Index>& some,
                                                     Index each) const {
  std::vector<FastComplex> values(each * some.size());
  if (values_.size() < each * chosen_.size())
    values_ = allocate<FastComplex, Exec>("lytikos::probe", each, chosen_.size());
  // `some` may name a point twice, and so be longer than the room for it.
  const Range all_chosen{0, static_cast<Index>(some.size())};
  for (Index first = 0; first < all_chosen.end; first += chosen_.size()) {
    const Index count = all_chosen.piece(first, chosen_.size()).size();
    upload(exec, chosen_.data(), some.data() + first, count);
    for_each_index("lytikos::sample", exec, each * count,
                   Kernel{{chosen_.data(), footprints_, rows_, touched_, factors_, slabs_.grid()[1],
                           x, values_.data()}});
    download(exec, values.data() + each * first, values_.data(), each * count);
  }
  return values;
}

template <class Scalar, class Exec>
std::vector<HostComplex> Probe<Scalar, Exec>::sample(const Exec& exec, const Scalar* x,
                                                     const std::vector<Index>& some,
                                                     const IncidentOnGrid* incident) const {
  std::vector<FastComplex> values = gather<SamplePoints<Scalar>>(exec, x, some, 1);
  for (std::size_t n = 0; incident && n < some.size(); ++n)
    values[n] += incident->sum(on_host_[some[n]]) - incident->sum(plain_[some[n]]);
  slabs_.comm().sum(reinterpret_cast<double*>(values.data()), 2 * values.size());
  return {values.begin(), values.end()};
}

template <class Scalar, class Exec>
std::vector<FastComplex> Probe<Scalar, Exec>::sample_by_weights(
    const Exec& exec, const Scalar* x, const std::vector<Index>& some,
    const IncidentOnGrid* incident) const {
  std::vector<FastComplex> values = gather<SampleByWeights<Scalar>>(exec, x, some, 3 * most_taps);
  for (std::size_t n = 0; incident && n < 3 * some.size(); ++n) {
    Footprint one_tap = on_host_[some[n / 3]];
    const Range taps = one_tap.nodes[n % 3];
    one_tap.weights[n % 3][0] = 1;
    for (Index tap = 0; tap < taps.size(); ++tap) {
      one_tap.nodes[n % 3] = taps.piece(taps.begin + tap, 1);
      values[n * most_taps + tap] += incident->sum(one_tap);
    }
  }
  return values;
}

template <class Scalar, class Exec>
void Probe<Scalar, Exec>::spread(const Exec& exec, const std::vector<HostComplex>& values,
                                 const std::vector<Index>& some, Scalar* b) const {
  std::vector<FastComplex> of_all(chosen_.size());
  for (std::size_t n = 0; n < some.size(); ++n)
    of_all[some[n]] += from_host<FastComplex>(values[n]);
  upload(exec, values_.data(), of_all.data(), of_all.size());
  Vectors<Scalar, Exec>::clear(exec, Array<Scalar, Exec>(b, slabs_.local_size()));
  const Index ny = slabs_.grid()[1];
  for_each_index("lytikos::spread", exec, touched_count_,
                 SpreadPoints<Scalar>{values_.data(), footprints_, rows_, points_by_row_, touched_,
                                      factors_, first_plane_ * ny, ny, slabs_.grid()[2], b});
  exec.fence();
}

#define INSTANTIATE(Scalar, Exec) template class Probe<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
