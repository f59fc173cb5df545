#include <lytikos/core/message.hpp>
#include <lytikos/sparse/doubts.hpp>
#include <lytikos/sparse/shots.hpp>

#include "sparse/src/kernels/vectors.hpp"
#include "sparse/src/solver/rank_traits.hpp"
#include "sparse/src/solver/stacked.hpp"
#include "sparse/src/solver/wave_memory.hpp"
#include "sparse/src/survey/shot_checks.hpp"
#include "sparse/src/waves/probe.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Exec>
HelmholtzOperator<Scalar, Exec> operator_at(const Exec& exec, WaveModel& model, double frequency,
                                            const std::vector<double>& weights) {
  const Slabs slabs(model.comm(), model.grid_at(frequency).grid(), weights);
  return {exec, slabs, model.medium_at(frequency, slabs), frequency};
}

}  // namespace

Shot Illumination::plane_wave(const WaveModel& model, double frequency,
                              const Point& direction) const {
  std::complex<double> speed = model.first_speed();
  if (background) speed = model.holds_indices() ? 1 / *background : *background;
  return {frequency, {}, PlaneWave{direction, speed}, is_total.value_or(false)};
}

void Illumination::check_for_point_sources() const {
  require(is_total.value_or(true),
          the_setting("field=scattered") +
              " goes with plane waves; point sources give the total field");
}

template <class Scalar, class Exec>
auto ShotSolver<Scalar, Exec>::review(const Exec& exec, WaveModel& model, double frequency,
                                      const StrategyChoice& choice,
                                      const std::vector<double>& weights, Index shots) -> Review {
  Warnings warnings = doubts_about(model, {{Shot{frequency}}});
  WaveTask task{model.grid_at(frequency), model.speeds(),   model.contrast(), frequency,
                larger<Index>(shots, 1),  is_single<Scalar>};
  const StrategyChoice settled = settle_ranks(exec, model.comm(), choice, task);
  try {
    const int usual = KrylovOptions().restart;
    const int restart = require_wave_memory(
        model, frequency, {choice, weights, is_single<Scalar>, is_device<Exec>, false}, usual);
    return {plan_waves(task, settled), std::move(warnings), restart < usual ? restart : INT32_MAX};
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(error.what() + why_so_large(model, frequency));
  }
}

template <class Scalar, class Exec>
ShotSolver<Scalar, Exec>::ShotSolver(const Exec& exec, WaveModel& model, double frequency,
                                     const StrategyChoice& choice,
                                     const std::vector<double>& weights, const Review& found)
    : ShotSolver(exec, model, frequency, choice, weights, found.plan) {
  review_ = found;
}

template <class Scalar, class Exec>
Warnings ShotSolver<Scalar, Exec>::review_shot(const Shot& shot) const {
  if (shot.wave) {
    const Range counted{larger(planes_.begin, planes_read_.begin),
                        smaller(planes_.end, planes_read_.end)};
    const std::string cut = why_scatterer_is_cut(H_.comm(), nodes_, counted, shot.wave->background);
    require(cut.empty(), cut);
  }
  Warnings warnings;
  H_.comm().collectively(
      [&] { warnings = check_free_surfaces(nodes_, "source", Survey{{shot}}.source_points()); });
  warnings.insert(warnings.end(), review_->warnings.begin(), review_->warnings.end());
  return warnings;
}

template <class Scalar, class Exec>
ShotSolver<Scalar, Exec>::ShotSolver(const Exec& exec, WaveModel& model, double frequency,
                                     const StrategyChoice& choice,
                                     const std::vector<double>& weights, Index shots)
    : ShotSolver(exec, model, frequency, choice, weights,
                 review(exec, model, frequency, choice, weights, shots)) {}

template <class Scalar, class Exec>
ShotSolver<Scalar, Exec>::ShotSolver(const Exec& exec, WaveModel& model, double frequency,
                                     const StrategyChoice& choice,
                                     const std::vector<double>& weights, const WavePlan& plan,
                                     const ProgressCallback& progress)
    : H_(operator_at<Scalar>(exec, model, frequency, weights)),
      solver_(exec, H_, choice, plan, progress),
      nodes_(model.shape()),
      is_regridded_(model.is_regridded_at(frequency)),
      planes_read_(model.planes_read(frequency, H_.slabs())),
      planes_(model.planes_owned(frequency, H_.slabs())) {}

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

/// The grid may reach beyond the model, and so have another point at which the wave is 1.
template <class Scalar, class Exec>
HostComplex ShotSolver<Scalar, Exec>::amplitude_on_grid(const PlaneWave& wave) const {
  return wave.at(nodes_, nodes_.origin, H_.frequency()) /
         wave.at(H_.medium(), nodes_.origin, H_.frequency());
}

template <class Scalar, class Exec>
Tile<Scalar> ShotSolver<Scalar, Exec>::block_in(const Array<Scalar, Exec>& storage) const {
  return {storage.data(), H_.local_size(), static_cast<Index>(shots_.size()), H_.local_size()};
}

template <class Scalar, class Exec>
Array<Scalar, Exec> ShotSolver<Scalar, Exec>::solution(Index shot) const {
  H_.comm().collectively([&] {
    require(Range{0, static_cast<Index>(shots_.size())}.contains(shot),
            "the last solve had no shot " + std::to_string(shot));
  });
  return column_of<Exec>(block_in(x_), shot);
}

template <class Scalar, class Exec>
HostComplex ShotSolver<Scalar, Exec>::incident_at(Index shot, const Point& point) const {
  const Shot& solved = shots_[shot];
  return solved.wave && solved.adds_incident ? solved.wave->at(nodes_, point, H_.frequency()) : 0;
}

template <class Scalar, class Exec>
HelmholtzReport ShotSolver<Scalar, Exec>::solve(const Exec& exec, const Shot& shot,
                                                const KrylovOptions& options) {
  return solve_block(exec, {shot}, options).front();
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> ShotSolver<Scalar, Exec>::solve_block(const Exec& exec,
                                                                   const std::vector<Shot>& shots,
                                                                   const KrylovOptions& options) {
  const auto count = static_cast<Index>(shots.size());
  H_.comm().require_same("the number of shots", count);
  shots_.clear();
  H_.comm().collectively([&] {
    for (const Shot& shot : shots) {
      require(shot.frequency == H_.frequency(), "the shot has another frequency than the solver");
      require(!shot.wave || shot.sources.empty(),
              "a shot has sources or a plane wave, but not both");
    }
    if (static_cast<Index>(x_.size()) >= count * H_.local_size()) return;
    b_ = x_ = {};
    b_ = allocate<Scalar, Exec>("lytikos::vector", H_.local_size(), count);
    x_ = allocate<Scalar, Exec>("lytikos::vector", H_.local_size(), count);
  });
  const auto block_of = [&](const Array<Scalar, Exec>& storage) {
    return Tile<Scalar>{storage.data(), H_.local_size(), count, H_.local_size()};
  };
  const Wavefield<Scalar, Exec> waves(H_);
  std::vector<Warnings> warnings(count);
  for (Index n = 0; n < count; ++n) {
    const Shot& shot = shots[n];
    H_.comm().require_same("the kind of shot", shot.wave.has_value(), shot.adds_incident);
    const Array<Scalar, Exec> b = column_of<Exec>(block_of(b_), n);
    if (shot.wave) {
      waves.illuminate(exec, *shot.wave, b);
      const HostComplex ratio = amplitude_on_grid(*shot.wave);
      Vectors<Scalar, Exec>::combine(exec, b, {{{ratio.real(), ratio.imag()}, b}});
    } else {
      waves.radiate(exec, for_the_grid(shot.sources), b);
    }
    if (review_) warnings[n] = review_shot(shot);
  }
  KrylovOptions fitting = options;
  if (review_) fitting.restart = smaller(options.restart, review_->restart);
  std::vector<HelmholtzReport> reports =
      solver_.solve_columns(exec, block_of(b_), block_of(x_), fitting);
  shots_ = shots;  // only now, so that a refused shot leaves no field to read
  for (Index n = 0; n < count; ++n) reports[n].warnings = std::move(warnings[n]);
  return reports;
}

template <class Scalar, class Exec>
std::vector<HostComplex> ShotSolver<Scalar, Exec>::at(const Exec& exec,
                                                      const std::vector<Point>& points,
                                                      Index shot) const {
  std::vector<HostComplex> values =
      Wavefield<Scalar, Exec>(H_).sample(exec, solution(shot), points);
  for (std::size_t p = 0; p < points.size(); ++p) values[p] += incident_at(shot, points[p]);
  return values;
}

template <class Scalar, class Exec>
void ShotSolver<Scalar, Exec>::set_receivers(const Exec& exec, const std::vector<Point>& points) {
  probe_ = std::make_shared<Probe<Scalar, Exec>>(exec, H_, "the receiver", points);
  receivers_ = points;
}

template <class Scalar, class Exec>
std::vector<HostComplex> ShotSolver<Scalar, Exec>::at_receivers(const Exec& exec,
                                                                const std::vector<Index>& some,
                                                                Index shot) const {
  H_.comm().collectively([&] {
    const Range known{0, static_cast<Index>(receivers_.size())};
    require(
        probe_ && std::all_of(some.begin(), some.end(), [&](Index n) { return known.contains(n); }),
        "a receiver is not among those that set_receivers was given");
  });
  H_.comm().require_same("the number of receivers", some.size());
  std::vector<HostComplex> values = probe_->sample(exec, solution(shot).data(), some);
  for (std::size_t p = 0; p < some.size(); ++p) values[p] += incident_at(shot, receivers_[some[p]]);
  return values;
}

template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> ShotSolver<Scalar, Exec>::field(const Exec& exec,
                                                                 Index shot) const {
  const Wavefield<Scalar, Exec> waves(H_);
  const Array<Scalar, Exec> x = solution(shot);
  auto values = is_regridded_ ? waves.on_grid(exec, x, nodes_, planes_) : waves.on_model(exec, x);
  const std::optional<PlaneWave>& wave = shots_[shot].wave;
  if (!wave || !shots_[shot].adds_incident) return values;
  const auto [along_x, along_y, along_z] = wave->along_axes(nodes_, H_.frequency());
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
