#include "sparse/src/survey/error_estimate.hpp"

#include <lytikos/core/region.hpp>

#include "sparse/src/survey/shot_checks.hpp"
#include "sparse/src/waves/contrast_source.hpp"
#include "sparse/src/waves/probe.hpp"

namespace lytikos {
namespace {

/// Two digits would do, but most of the source lies beside the shot's own and radiates nothing.
constexpr double estimate_tolerance = 2e-3;

/// The halved cells have up to a quarter of the error themselves, and one step does not reach their
/// solution. A matched layer of very few cells is still poor with twice as many.
double safety_factor(const Medium& medium) {
  double thinnest = 8;
  for (int axis = 0; axis < 3 && medium.absorber == Absorber::pml; ++axis) {
    if (medium.has_axis(axis) && medium.layer[axis] > 0)
      thinnest = smaller<double>(thinnest, medium.layer[axis]);
  }
  return 1.5 * std::sqrt(8 / thinnest);
}

Point nearest_within(const Medium& model, Point point) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!model.has_axis(axis)) continue;
    point[axis] =
        std::clamp(point[axis], model.origin[axis], model.origin[axis] + model.sides()[axis]);
  }
  return point;
}

double root_mean_square(const std::vector<HostComplex>& data) {
  double squares = 0;
  for (const HostComplex& value : data) squares += std::norm(value);
  return std::sqrt(squares / larger<double>(data.size(), 1));
}

}  // namespace

template <class Scalar, class Exec>
ErrorEstimate<Scalar, Exec>::ErrorEstimate(const Exec& exec, ShotSolver<Scalar, Exec>& solver,
                                           const Pilot& pilot, const KrylovOptions& options)
    : exec_(exec),
      solver_(solver),
      H_(solver.matrix()),
      pilot_(pilot),
      options_(options),
      far_(H_.medium(), positions_of(pilot.shot.sources)) {
  options_.restart = smaller(options.restart, solver.longest_restart_);
  options_.progress = nullptr;
  for (const Point& receiver : pilot.receivers) {
    const Point within = nearest_within(H_.medium(), receiver);
    if (far_.contains(within)) receivers_.push_back(within);
  }
  const Incident* const incident = solver.incidents_[0].get();
  std::vector<HostComplex> data = data_ = sample(solver.x_.data(), incident);
  const bool adds_incident = incident && !pilot.shot.is_scattered();
  const std::vector<HostComplex> direct =
      adds_incident ? incident->at(H_.scheme(), receivers_) : std::vector<HostComplex>();
  for (std::size_t p = 0; p < direct.size(); ++p) data[p] += direct[p];
  const auto on_grid = IncidentOnGrid::at_taps(adds_incident ? incident : nullptr, H_.scheme());
  // What is far smaller than its surroundings is rounding, such as all that plain water scatters.
  const double rounding =
      incident ? 1e-10 * std::abs(incident->at(H_.scheme(), std::vector(1, H_.medium().origin))[0])
               : 0;
  size_of_field_ =
      larger(far_.root_mean_square(H_.slabs(), H_.scheme(), host_field(exec, H_, solver.x_.data()),
                                   on_grid.get()),
             rounding);
  size_of_data_ = std::max(
      {root_mean_square(data), std::max(options.tolerance, 1e-12) * size_of_field_, rounding});
  // Receivers in a shadow need a closer solve.
  options_.tolerance =
      std::min(estimate_tolerance, larger(5 * estimate_tolerance * shadow(), options.tolerance));
}

template <class Scalar, class Exec>
std::vector<HostComplex> ErrorEstimate<Scalar, Exec>::sample(const Scalar* x,
                                                             const Incident* incident) const {
  const Probe<Scalar, Exec> probe(exec_, H_, receivers_);
  return probe.sample(exec_, x, probe.all(), IncidentOnGrid::at_taps(incident, H_.scheme()).get());
}

template <class Scalar, class Exec>
Defect ErrorEstimate<Scalar, Exec>::find_defect() const {
  const Medium& nodes = solver_.nodes_;
  return defect_of({H_.slabs(), H_.medium(), H_.scheme(), solver_.is_regridded_ ? &nodes : nullptr,
                    host_field(exec_, H_, solver_.x_.data()),
                    solver_.over_densities(pilot_.shot.sources), solver_.incidents_[0].get(),
                    densities_at(H_.comm(), nodes, solver_.planes_read_, {nodes.origin}).front()},
                   receivers_);
}

/// The source of the error borrows the shot's b, and the defect's is gone before the solve begins.
template <class Scalar, class Exec>
std::optional<Array<Scalar, Exec>> ErrorEstimate<Scalar, Exec>::solve_for_error(Defect& defect,
                                                                                Part part) {
  const Discretization& scheme = H_.scheme();
  const Slabs& slabs = H_.slabs();
  const Array<Scalar, Exec> b(solver_.b_.data(), H_.local_size());
  // No grid would lower what a loose tolerance leaves, so b − Ax is taken out.
  const Array<Scalar, Exec> e = H_.make_vector(exec_);
  if (part == Part::all) {
    H_.apply(exec_, solver_.solution(0), e);
    Vectors<Scalar, Exec>::combine(exec_, e, {{1.0, e}, {-1.0, b}});
    exec_.fence();
  }
  const Range model[] = {scheme.layout(0).model(), scheme.layout(1).model(),
                         scheme.layout(2).model()};
  fill_rows(exec_, slabs, b.data(),
            [&, factor = FieldFactor(H_.medium(), scheme)](Index i, Index j, Scalar* row) mutable {
              const Index nz = slabs.grid()[2];
              const FastComplex* const source =
                  &defect.source[(i - slabs.planes().begin) * slabs.plane_size() + j * nz];
              const bool skips =
                  part == Part::layer && model[0].contains(i) && model[1].contains(j);
              for (Index k = 0; k < nz; ++k) {
                if (!skips || !model[2].contains(k))
                  row[k] = scalar_cast<Scalar>(factor(i, j, k) * source[k]);
              }
            });
  defect.source = std::vector<FastComplex>();
  Vectors<Scalar, Exec>::combine(exec_, b, {{1.0, b}, {1.0, e}});

  const auto as_column = [](const Array<Scalar, Exec>& vector) {
    return Tile<Scalar>{vector.data(), static_cast<Index>(vector.size()), 1,
                        static_cast<Index>(vector.size())};
  };
  const HelmholtzReport report =
      solver_.solver_->solve_columns(exec_, as_column(b), as_column(e), options_).front();
  solver_.set_source(exec_, pilot_.shot, solver_.incidents_[0].get(), b);
  return report.residual < 0.5 ? std::optional(e) : std::nullopt;
}

template <class Scalar, class Exec>
double ErrorEstimate<Scalar, Exec>::relative_error(Part part) {
  const Region region("lytikos::error_estimate");
  if (size_of_field_ == 0) return 0;
  Defect defect = find_defect();
  const std::optional<Array<Scalar, Exec>> e = solve_for_error(defect, part);
  if (!e) return NAN;
  std::vector<HostComplex> change = sample(e->data(), nullptr);
  for (std::size_t p = 0; part == Part::all && p < change.size(); ++p)
    change[p] += defect.data[p] - data_[p];
  double error = root_mean_square(change) / size_of_data_;
  // The far field is a sum over the field in the model.
  if (receivers_.empty() || pilot_.keeps_field || !pilot_.shot.far_field.empty()) {
    error = larger(
        error, far_.root_mean_square(H_.slabs(), H_.scheme(), host_field(exec_, H_, e->data())) /
                   size_of_field_);
  }
  return safety_factor(H_.medium()) * error;
}

#define INSTANTIATE(Scalar, Exec) template class ErrorEstimate<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
