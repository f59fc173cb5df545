#include "sparse/src/waves/defect.hpp"

#include <map>
#include <mutex>

#include "sparse/src/grid/add_planes.hpp"
#include "sparse/src/waves/averaging.hpp"
#include "sparse/src/waves/plane_matrix.hpp"
#include "sparse/src/waves/resampler.hpp"

namespace lytikos {
namespace {

/// A sweep of Jacobi takes out what interpolation gets wrong from one fine cell to the next.
constexpr double defect_sweep_weight = 0.9;

/// What all threads share.
struct HalvedProblem {
  explicit HalvedProblem(const SolvedShot& solved)
      : shot(solved),
        scheme(shot.scheme.halved()),
        unknowns(scheme.unknowns()),
        L(HostExecution(), {unknowns.nodes[0], unknowns.nodes[1], unknowns.nodes[2]}, 0,
          scheme.axes(), scheme.weights()),
        taps(taps_of_grid(shot.scheme, unknowns)),
        parts(scheme.shape()) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!parts.has_axis(axis)) continue;
      parts.nodes[axis] = scheme.layout(axis).parts();
      parts.origin[axis] += (parts.step(axis) - parts.spacing[axis]) / 2;
      parts.spacing[axis] = parts.step(axis);
    }
    on_coarse = IncidentOnGrid::at_taps(shot.incident, shot.scheme);
    at_taps = IncidentOnGrid::at_taps(shot.incident, scheme);
    if (shot.incident) in_model.emplace(*shot.incident, scheme, WaveExtent::model);
    else source_points = positions_of(shot.sources);
  }

  const SolvedShot& shot;
  Discretization scheme;
  Medium unknowns;
  CellLaplacian<FastComplex, HostExecution> L;
  GridTaps taps;
  /// The fine cells of the model, as the nodes of a grid.
  Medium parts;
  std::vector<Point> source_points;
  /// The incident wave, if there is one.
  std::unique_ptr<const IncidentOnGrid> on_coarse, at_taps;
  std::optional<IncidentOnGrid> in_model;
};

/// The original model, averaged onto the fine cells as they are needed.
class FinerAverages {
 public:
  FinerAverages(const Medium& original, const Medium& parts)
      : medium(parts),
        averaged_(original, parts),
        planes_(2 * most_taps, parts.nodes[1] * parts.nodes[2], [this](Index i, Node* plane) {
          for (const Filtered& node : averaged_(i)) *plane++ = across_beds(node);
        }) {
    const auto at = [this, n = parts.nodes](Index i, Index j, Index k) {
      return planes_(i)[j * n[2] + k];
    };
    medium.speed = [at](Index i, Index j, Index k) { return at(i, j, k).speed; };
    medium.density = [at](Index i, Index j, Index k) { return at(i, j, k).density; };
  }

  Medium medium;

 private:
  struct Node {
    HostComplex speed;
    double density;
  };

  /// Beds that are thinner than a cell give waves across them another speed than waves along them.
  /// The grid has the second, so these cells get the first, and the difference counts as an error.
  static Node across_beds(const Filtered& node) {
    const double buoyancy = node.buoyancy.within(most_ringing * node.buoyancy.mean),
                 density = node.density.within(most_ringing * node.density.mean);
    const double anisotropy = std::clamp(density * buoyancy, 0.5, 2.0);
    return {node.speed() / std::sqrt(anisotropy), node.typical_density() * std::sqrt(anisotropy)};
  }

  AveragedPlanes averaged_;
  PlaneRing<Node> planes_;
};

/// Some points, whose footprints on the fine grid are made when a pass reaches them.
class PointsByPlane {
 public:
  PointsByPlane(Footprints& footprints, const std::vector<Point>& points)
      : footprints_(footprints), points_(points) {
    for (const Point& point : points) planes_.push_back(footprints.planes_at(point));
  }

  /// Calls visit(point, entry, weight) for all that the points touch on plane i.
  template <class Visit>
  void for_each_tap(Index i, Index nz, const Visit& visit) {
    for (std::size_t p = 0; p < points_.size(); ++p) {
      if (!planes_[p].contains(i)) continue;
      const Footprint& at = footprint(p);
      for (Index j = 0; j < at.nodes[1].size(); ++j) {
        const FastComplex across = at.weights[0][i - at.nodes[0].begin] * at.weights[1][j];
        for (Index k = 0; k < at.nodes[2].size(); ++k)
          visit(p, (at.nodes[1].begin + j) * nz + at.nodes[2].begin + k, across * at.weights[2][k]);
      }
    }
  }

  bool begins_on(std::size_t p, Index i) const {
    return !planes_[p].empty() && planes_[p].begin == i;
  }

  const Footprint& footprint(std::size_t p) {
    const auto known = made_.find(p);
    return known != made_.end() ? known->second : made_[p] = footprints_.at(points_[p]);
  }

 private:
  Footprints& footprints_;
  const std::vector<Point>& points_;
  std::vector<Range> planes_;
  std::map<std::size_t, Footprint> made_;
};

/// One thread's pass over some fine planes. Its vectors are the fine grid's unknowns.
class DefectPass {
 public:
  DefectPass(const HalvedProblem& problem, const Medium& values,
             const std::vector<Point>& receivers)
      : problem_(problem),
        grid_{problem.unknowns.nodes, {0, problem.unknowns.nodes[0]}},
        receiver_points_(receivers),
        A_(values, problem.scheme, problem.L.lattice, 3),
        resampler_(problem.shot.medium, problem.shot.scheme, problem.taps, /*tolerance=*/0.02,
                   problem.shot.field, problem.on_coarse.get()),
        footprints_(values, problem.scheme, grid_.planes),
        sources_(footprints_, problem.source_points),
        receivers_(footprints_, receivers),
        incident_(ring(3, [this](Index i, FastComplex* v) { fill_incident(i, v); })),
        b_(ring(3, [this](Index i, FastComplex* b) { fill_source(i, b); })),
        interpolated_(ring(3,
                           [this](Index i, FastComplex* v) {
                             resampler_.interpolate(i, v);
                             divide_by_factor(i, v);
                           })),
        smoothed_(ring(3, [this](Index i, FastComplex* v) { smooth(i, v); })),
        plane_(grid_.plane_size()) {
    if (const Incident* wave = problem.shot.incident) {
      contrast_.emplace(values, problem.scheme, problem.L.lattice, 1,
                        CellMaterial(values, problem.scheme)
                            .law(wave->background, problem.shot.background_density));
    }
  }

  /// Adds plane i's terms to the planes of the source of e, and to the data.
  void add_plane(Index i, const std::function<FastComplex*(Index)>& plane_of,
                 std::vector<FastComplex>& data) {
    find_residual(smoothed_, i, plane_.data());
    divide_by_factor(i, plane_.data());
    resampler_.add_transpose(i, plane_.data(), plane_of);

    const FastComplex* const v = smoothed_(i);
    receivers_.for_each_tap(i, grid_.grid[2], [&](std::size_t p, Index at, FastComplex weight) {
      data[p] += weight * factor(i, at) * v[at];
    });
    for (std::size_t p = 0; problem_.at_taps && p < data.size(); ++p) {
      if (!receivers_.begins_on(p, i)) continue;
      data[p] += problem_.at_taps->sum(receivers_.footprint(p)) -
                 problem_.at_taps->sum(footprints_.plain_at(receiver_points_[p]));
    }
  }

 private:
  /// Its planes beyond the walls are zero.
  PlaneRing<FastComplex> ring(Index depth, const std::function<void(Index, FastComplex*)>& fill) {
    return {depth, grid_.plane_size(), [this, fill](Index i, FastComplex* plane) {
              if (grid_.planes.contains(i)) fill(i, plane);
              else std::fill_n(plane, grid_.plane_size(), FastComplex());
            }};
  }

  /// Returns φ.
  FastComplex factor(Index i, Index at) const {
    const Index nz = grid_.grid[2];
    return root_of_density_ * reciprocal(problem_.scheme.root_of_cell(i, at / nz, at % nz));
  }

  void divide_by_factor(Index i, FastComplex* plane) const {
    const Discretization& scheme = problem_.scheme;
    for (Index j = 0; j < grid_.grid[1]; ++j) {
      const FastComplex across =
          scheme.root_along(0)[i] * scheme.root_along(1)[j] / root_of_density_;
      for (const FastComplex& root : scheme.root_along(2)) *plane++ *= across * root;
    }
  }

  void fill_incident(Index i, FastComplex* v) const {
    const IncidentOnGrid& wave = *problem_.in_model;
    for (Index j = 0; j < grid_.grid[1]; ++j) {
      for (Index k = 0; k < grid_.grid[2]; ++k) v[j * grid_.grid[2] + k] = -wave(i, j, k);
    }
    divide_by_factor(i, v);
  }

  void fill_source(Index i, FastComplex* b) {
    if (contrast_) return contrast_->apply(i, incident_, b);
    std::fill_n(b, grid_.plane_size(), FastComplex());
    const double strength = problem_.scheme.source_strength();
    sources_.for_each_tap(i, grid_.grid[2], [&](std::size_t p, Index at, FastComplex weight) {
      b[at] += strength * weight * factor(i, at) * FastComplex(problem_.shot.sources[p].amplitude);
    });
  }

  void find_residual(PlaneRing<FastComplex>& iterate, Index i, FastComplex* r) {
    A_.apply(i, iterate, r);
    const FastComplex* const b = b_(i);
    for (Index at = 0; at < grid_.plane_size(); ++at) r[at] = b[at] - r[at];
  }

  void smooth(Index i, FastComplex* next) {
    find_residual(interpolated_, i, next);
    const FastComplex *const v = interpolated_(i), *const inverse = A_.inverse_diagonal(i);
    for (Index at = 0; at < grid_.plane_size(); ++at)
      next[at] = v[at] + defect_sweep_weight * inverse[at] * next[at];
  }

  const HalvedProblem& problem_;
  GridPart grid_;
  double root_of_density_ = std::sqrt(problem_.scheme.density());
  const std::vector<Point>& receiver_points_;
  PlaneMatrix A_;
  /// A less the matrix of the background.
  std::optional<PlaneMatrix> contrast_;
  Resampler resampler_;
  Footprints footprints_;
  PointsByPlane sources_, receivers_;
  /// Minus the incident wave, and the right-hand side.
  PlaneRing<FastComplex> incident_, b_;
  PlaneRing<FastComplex> interpolated_, smoothed_;
  std::vector<FastComplex> plane_;
};

/// The halved cells lie between the same walls, and so miss what comes back from behind a matched
/// layer. Moving those walls out by a fifth of the layer changes that echo by about its own size.
/// This adds the source of that change, to first order.
void add_echo_of_walls(const SolvedShot& shot, FastComplex* source) {
  const Discretization& scheme = shot.scheme;
  if (shot.medium.absorber != Absorber::pml) return;
  std::array<std::vector<FastComplex>, 3> changes;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scheme.axes()[a];
    changes[a].resize(axis.size());
    for (int end = 0; end < 2; ++end) {
      const Index cells = shot.medium.margin(a, end), last = end * (axis.size() - 1),
                  out = 2 * end - 1;
      if (cells <= 0) continue;
      const HostComplex wall = axis.at(last + out), step = wall - axis.at(last);
      changes[a][last] = static_cast<double>(out) * (wall - axis.at(last - out * cells)) / 5.0 /
                         (step * step) / axis.cell(last);
    }
  }
  std::vector<FastComplex> field(shot.slabs.plane_size());
  for (Index i = shot.slabs.planes().begin; i < shot.slabs.planes().end; ++i) {
    shot.field(i, field.data());
    for (Index j = 0, at = 0; j < shot.slabs.grid()[1]; ++j) {
      for (Index k = 0; k < shot.slabs.grid()[2]; ++k, ++at, ++source) {
        const FastComplex change = changes[0][i] + changes[1][j] + changes[2][k];
        if (change == FastComplex()) continue;
        const FastComplex root = scheme.root_of_cell(i, j, k);
        const double density =
            shot.medium.density ? std::apply(shot.medium.density, scheme.node_of(i, j, k)) : 1;
        *source += change * root * root * field[at] / density;
      }
    }
  }
}

}  // namespace

Defect defect_of(const SolvedShot& shot, const std::vector<Point>& receivers) {
  const Slabs& slabs = shot.slabs;
  const Communicator& comm = slabs.comm();
  const Index size = slabs.plane_size();
  const Range held = planes_around(slabs, comm.rank(), reach_of_rank);
  std::vector<FastComplex> source, data(receivers.size());
  comm.collectively([&] {
    const HalvedProblem problem(shot);
    const double ratio = shot.scheme.source_strength() / problem.scheme.source_strength();
    source.resize(held.size() * size);
    std::mutex adding;
    const Range own = shot.scheme.layout(0).nodes_among(slabs.planes(), problem.unknowns);
    stream_in_shares("lytikos::defect", own, [&](Range share) {
      std::optional<FinerAverages> averages;
      if (shot.original) averages.emplace(*shot.original, problem.parts);
      DefectPass pass(problem, averages ? averages->medium : shot.medium, receivers);
      std::map<Index, std::vector<FastComplex>> planes;
      std::vector<FastComplex> own_data(data.size());
      const auto hand_over = [&](Index before) {
        const std::lock_guard turn(adding);
        for (; !planes.empty() && planes.begin()->first < before; planes.erase(planes.begin())) {
          FastComplex* to = &source[(planes.begin()->first - held.begin) * size];
          for (const FastComplex& term : planes.begin()->second) *to++ += ratio * term;
        }
      };
      for (Index i = share.begin; i < share.end; ++i) {
        hand_over(problem.taps[0][i].unknowns[own_cell] - own_cell - 1);
        pass.add_plane(
            i, [&](Index n) { return planes.try_emplace(n, size).first->second.data(); }, own_data);
      }
      hand_over(INT64_MAX);
      const std::lock_guard turn(adding);
      for (std::size_t p = 0; p < data.size(); ++p) data[p] += own_data[p];
    });
  });
  comm.sum(reinterpret_cast<double*>(data.data()), 2 * data.size());
  if (comm.size() > 1) source = add_planes(comm, size, source, held, slabs.planes());
  comm.collectively([&] { add_echo_of_walls(shot, source.data()); });
  return {std::move(source), {data.begin(), data.end()}};
}

}  // namespace lytikos
