#include "sparse/src/helmholtz/probe.hpp"

#include <numeric>

#include "sparse/src/helmholtz/coefficients.hpp"
#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct MoveTouched {
  const Scalar* from;
  Scalar* to;
  const Index* touched;
  bool gathers;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    if (gathers) to[n] = from[touched[n]];
    else to[touched[n]] = from[n];
  }
};

}  // namespace

template <class Scalar, class Exec>
Probe<Scalar, Exec>::Probe(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                           const std::string& what, const std::vector<Point>& points)
    : slabs_(H.slabs()), taps_(points.size()) {
  const Medium& medium = H.medium();
  const Range planes = slabs_.planes();
  const Index ny = slabs_.grid()[1], nz = slabs_.grid()[2];
  slabs_.comm().collectively([&] {
    std::vector<Range> runs(planes.size() * ny, Range{nz, 0});
    for (std::size_t p = 0; p < points.size(); ++p) {
      medium.check_inside(what, points[p]);
      auto& [along_x, along_y, along_z] = taps_[p];
      for (const auto& [i, weight] : taps_at(medium, 0, points[p][0])) {
        if (planes.contains(i)) along_x.push_back({i - planes.begin, weight});
      }
      if (along_x.empty()) continue;
      along_y = taps_at(medium, 1, points[p][1]);
      along_z = taps_at(medium, 2, points[p][2]);
      if (along_z.empty()) along_x.clear();
      for (const Tap& x : along_x) {
        for (const Tap& y : along_y) {
          Range& run = runs[x.node * ny + y.node];
          run = {smaller(run.begin, along_z.front().node),
                 larger(run.end, along_z.back().node + 1)};
        }
      }
    }
    FieldFactor factor(medium, H.scheme());
    std::vector<Index> touched;
    row_starts_.resize(runs.size());
    for (Index row = 0; row < static_cast<Index>(runs.size()); ++row) {
      row_starts_[row] = static_cast<Index>(touched.size()) - runs[row].begin;
      for (Index k = runs[row].begin; k < runs[row].end; ++k) {
        touched.push_back(row * nz + k);
        factors_.push_back(factor(planes.begin + row / ny, row % ny, k));
      }
    }
    touched_ = copy_to("lytikos::probe", exec, touched.data(), touched.size());
    entries_ = allocate<Scalar, Exec>("lytikos::probe", touched.size());
  });
  slabs_.comm().require_same("the number of points", points.size());
}

template <class Scalar, class Exec>
std::vector<Index> Probe<Scalar, Exec>::all() const {
  std::vector<Index> places(taps_.size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

template <class Scalar, class Exec>
template <class Visit>
void Probe<Scalar, Exec>::for_each_tap(Index point, const Visit& visit) const {
  const auto& [along_x, along_y, along_z] = taps_[point];
  for (const Tap& x : along_x) {
    for (const Tap& y : along_y) {
      const Index start = row_starts_[x.node * slabs_.grid()[1] + y.node];
      for (const Tap& z : along_z) visit(start + z.node, x.weight * y.weight * z.weight);
    }
  }
}

template <class Scalar, class Exec>
std::vector<HostComplex> Probe<Scalar, Exec>::sample(const Exec& exec, const Scalar* x,
                                                     const std::vector<Index>& some) const {
  const auto count = static_cast<Index>(factors_.size());
  for_each_entry("lytikos::sample", exec, count, 1,
                 MoveTouched<Scalar>{x, entries_.data(), touched_.data(), true});
  std::vector<Scalar> unknowns(count);
  download(exec, unknowns.data(), entries_.data(), count);
  std::vector<HostComplex> field(count), values(some.size());
  for (Index n = 0; n < count; ++n) field[n] = factors_[n] * to_host(unknowns[n]);
  for (std::size_t p = 0; p < some.size(); ++p)
    for_each_tap(some[p], [&](Index entry, double weight) { values[p] += weight * field[entry]; });
  slabs_.comm().sum(reinterpret_cast<double*>(values.data()), 2 * values.size());
  return values;
}

template <class Scalar, class Exec>
void Probe<Scalar, Exec>::spread(const Exec& exec, const std::vector<HostComplex>& values,
                                 const std::vector<Index>& some, Scalar* b) const {
  const auto count = static_cast<Index>(factors_.size());
  std::vector<HostComplex> field(count);
  for (std::size_t p = 0; p < some.size(); ++p)
    for_each_tap(some[p], [&](Index entry, double weight) { field[entry] += weight * values[p]; });
  std::vector<Scalar> sources(count);
  for (Index n = 0; n < count; ++n) sources[n] = from_host<Scalar>(factors_[n] * field[n]);
  upload(exec, entries_.data(), sources.data(), count);
  Vectors<Scalar, Exec>::clear(exec, Array<Scalar, Exec>(b, slabs_.local_size()));
  for_each_entry("lytikos::spread", exec, count, 1,
                 MoveTouched<Scalar>{entries_.data(), b, touched_.data(), false});
  exec.fence();
}

#define INSTANTIATE(Scalar, Exec) template class Probe<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
