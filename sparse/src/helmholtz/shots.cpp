#include <lytikos/sparse/shots.hpp>

#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Exec>
HelmholtzOperator<Scalar, Exec> operator_at(const Exec& exec, WaveModel& model, double frequency,
                                            const std::vector<double>& weights) {
  const Slabs slabs(model.comm(), model.grid_at(frequency).grid(), weights);
  return {exec, slabs, model.medium_at(frequency, slabs), frequency};
}

}  // namespace

template <class Scalar, class Exec>
ShotSolver<Scalar, Exec>::ShotSolver(const Exec& exec, WaveModel& model, double frequency,
                                     const StrategyChoice& choice,
                                     const std::vector<double>& weights)
    : H_(operator_at<Scalar>(exec, model, frequency, weights)),
      solver_(exec, H_, choice),
      nodes_(model.shape()),
      is_regridded_(model.is_regridded_at(frequency)),
      planes_read_(model.planes_read(frequency, H_.slabs())),
      planes_(model.planes_owned(frequency, H_.slabs())),
      x_(H_.make_vector(exec)) {}

/// A source's strength goes with the model's own density, and not with an average across the sea
/// floor.
template <class Scalar, class Exec>
std::vector<PointSource> ShotSolver<Scalar, Exec>::for_the_grid(
    std::vector<PointSource> sources) const {
  std::vector<Point> points(sources.size());
  for (std::size_t s = 0; s < sources.size(); ++s) points[s] = sources[s].position;
  const std::vector<double> own = densities_at(H_.comm(), nodes_, planes_read_, points);
  const std::vector<double> averaged =
      densities_at(H_.comm(), H_.medium(), H_.medium().planes_read(H_.slabs()), points);
  for (std::size_t s = 0; s < sources.size(); ++s) sources[s].amplitude *= averaged[s] / own[s];
  return sources;
}

template <class Scalar, class Exec>
HelmholtzReport ShotSolver<Scalar, Exec>::solve(const Exec& exec, const Shot& shot,
                                                const KrylovOptions& options) {
  H_.comm().collectively([&] {
    require(shot.frequency == H_.frequency(), "the shot has another frequency than the solver");
    require(!shot.wave || shot.sources.empty(), "a shot has sources or a plane wave, but not both");
  });
  H_.comm().require_same("the kind of shot", shot.wave.has_value(), shot.adds_incident);
  const Wavefield<Scalar, Exec> waves(H_);
  const auto b = H_.make_vector(exec);
  if (shot.wave) {
    // The grid may reach beyond the model, and so have another point at which the wave is 1.
    waves.illuminate(exec, *shot.wave, b);
    const HostComplex ratio = shot.wave->at(nodes_, nodes_.origin, shot.frequency) /
                              shot.wave->at(H_.medium(), nodes_.origin, shot.frequency);
    Vectors<Scalar, Exec>::combine(exec, b, {{{ratio.real(), ratio.imag()}, b}});
  } else {
    waves.radiate(exec, for_the_grid(shot.sources), b);
  }
  incident_ = shot.adds_incident ? shot.wave : std::nullopt;
  Vectors<Scalar, Exec>::clear(exec, x_);
  return solver_.solve(exec, b, x_, options);
}

template <class Scalar, class Exec>
std::vector<HostComplex> ShotSolver<Scalar, Exec>::at(const Exec& exec,
                                                      const std::vector<Point>& points) const {
  std::vector<HostComplex> values = Wavefield<Scalar, Exec>(H_).sample(exec, x_, points);
  for (std::size_t p = 0; incident_ && p < points.size(); ++p)
    values[p] += incident_->at(nodes_, points[p], H_.frequency());
  return values;
}

template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> ShotSolver<Scalar, Exec>::field(const Exec& exec) const {
  const Wavefield<Scalar, Exec> waves(H_);
  auto values = is_regridded_ ? waves.on_grid(exec, x_, nodes_, planes_) : waves.on_model(exec, x_);
  if (!incident_) return values;
  const auto [along_x, along_y, along_z] = incident_->along_axes(nodes_, H_.frequency());
  Scalar* next = values.data();
  for (Index i = planes_.begin; i < planes_.end; ++i) {
    for (const HostComplex y : along_y) {
      for (const HostComplex z : along_z) *next++ += from_host<Scalar>(along_x[i] * y * z);
    }
  }
  return values;
}

#define INSTANTIATE(Scalar, Exec) template class ShotSolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
