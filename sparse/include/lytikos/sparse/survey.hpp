// Many shots at several frequencies, their data, and the derivatives of those by the model:
//
//   lytikos::SurveySolver<Kokkos::complex<double>> solver(exec, model, {shots, receivers});
//   auto simulated = solver.simulate(exec);
//   auto fit = solver.gradient(exec, observed);
#pragma once

#include <lytikos/sparse/misfit.hpp>
#include <lytikos/sparse/shots.hpp>

namespace lytikos {

struct Survey {
  std::vector<Shot> shots;
  std::vector<Point> receivers = {};
  /// Lists for each shot the positions in `receivers` of the receivers that record it. Empty means
  /// that every receiver records every shot.
  std::vector<std::vector<Index>> active_receivers = {};

  /// Returns the positions in `receivers` of the receivers that record `shot`.
  std::vector<Index> receivers_of(Index shot) const;
  /// Returns the number of the shot's data, which is that of its receivers and its far field.
  Index data_size(Index shot) const;
  /// Returns the distinct frequencies of the shots, in rising order.
  std::vector<double> frequencies() const;
  /// Returns the distinct positions of the point sources.
  std::vector<Point> source_points() const;
};

/// Holds for each shot the field at each of its receivers, and then its far field. The data are the
/// same on every rank.
using SurveyData = std::vector<std::vector<std::complex<double>>>;

struct SurveyOptions {
  StrategyChoice choice = {};
  /// These options apply to each solve, but their `progress` covers a whole call.
  KrylovOptions krylov = {};
  /// The number of equal groups of ranks, each of which solves for its own shots. It must divide
  /// the number of ranks. The default is the number that promises the least time.
  std::optional<int> groups = {};
  /// Each rank's relative share of the grid's planes. Giving weights puts all ranks in one group.
  std::vector<double> weights = {};
};

/// Sums up all solves of one call. The report is the same on every rank, except for the seconds.
struct [[nodiscard]] SurveyReport {
  /// The status is that of a solve that failed. Otherwise it is `inaccurate` if the grid could not
  /// be refined to the model's accuracy, or else `ok`.
  Status status = Status::ok;
  Index solves = 0, iterations = 0;
  /// The largest relative residual of any solve.
  double residual = 0;
  /// The time spent making the operators and their factors or preconditioners.
  double setup_seconds = 0;
  int groups = 1;
  /// The plan of the last solve.
  WavePlan plan = {};
  /// Says in a sentence why the status is not `ok`.
  std::string cause = {};
  /// The warnings that `doubts_about` gave for the model and the survey, and those on the accuracy.
  Warnings warnings = {};
  /// The notes of the first few solves that had any.
  std::vector<std::string> notes = {};
  /// The largest relative error of the data or fields, as estimated from one to three shots of each
  /// frequency. It is NaN if there is no estimate.
  double error_estimate = NAN;
  /// Whether the status is `inaccurate` only because of that error. All results are then complete.
  bool misses_accuracy = false;

  explicit operator bool() const { return status == Status::ok; }
};

template <class Scalar>
struct ShotResult {
  Index shot = 0;
  HelmholtzReport report = {};
  /// The field at each of the shot's receivers.
  std::vector<std::complex<double>> data = {};
  /// If it was requested, `field` holds the field on this rank's `planes` of the model, in C order.
  Range planes = {};
  Array<Scalar, Kokkos::HostSpace> field = {};
  /// Whether the next result comes without a solve in between.
  bool more_follow = false;
  /// Whether the shot's frequency makes the survey `inaccurate`. The `error_estimate` in `report`
  /// is that frequency's.
  bool misses_accuracy = false;
};

struct [[nodiscard]] Simulation : SurveyReport {
  SurveyData data;
};

/// Holds the derivatives with respect to the model's values, on its `even_share()` in C order.
struct [[nodiscard]] ModelGradient : SurveyReport {
  std::vector<double> gradient;
  /// The derivatives with respect to the imaginary parts of the speeds or indices.
  std::vector<double> imaginary_gradient;
  /// The sum of |u|² over the shots, up to a constant factor. It is empty unless it was requested.
  std::vector<double> illumination = {};
};

struct [[nodiscard]] Misfit : ModelGradient {
  /// By default `misfit` is ½ Σ |u − d|², for simulated data u and observed data d. `energy` is the
  /// misfit of u = 0.
  double misfit = 0, energy = 0;
  /// The factor by which each shot's simulated data were multiplied.
  std::vector<std::complex<double>> amplitudes;
};

/// Tells when a call estimates the error of its fields, and so may refine their grids.
enum class AccuracyCheck {
  first,  ///< before it solves, unless it has done so for this model and survey
  never,
  alone  ///< as `first`, but the call then takes only one shot of each frequency
};

struct MisfitOptions {
  /// Whether to scale each shot's simulated data by the complex factor that fits the observed best.
  bool estimates_amplitudes = false;
  /// Only shots with frequencies from `lowest` to `highest` count in the misfit and the energy.
  double lowest = 0, highest = infinity;
  AccuracyCheck check = AccuracyCheck::first;
  MisfitKind kind = MisfitKind::l2;
  DataWeights weights = {};
  bool finds_illumination = false;
};

template <class Scalar, class Exec>
class ShotScheduler;

/// Solves a survey with the model's current values, and keeps the last operator and factor until
/// those change. Each solving call makes the checks of `doubts_about`, keeps the model's accuracy
/// as `ShotSolver::keep_accuracy` does, throws `OutOfMemory` if its solves cannot fit, and reports
/// a failed solve in its status. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class SurveySolver {
 public:
  /// `model` must outlive the solver. Throws `InvalidArgument` for an invalid survey or grouping.
  SurveySolver(const Exec& exec, WaveModel& model, Survey survey,
               const SurveyOptions& options = {});

  WaveModel& model() const;
  const Survey& survey() const;
  /// Replaces the shots and receivers, and keeps the last factor for them.
  void set_survey(const Exec& exec, Survey survey);

  /// Solves the shots from number `first` on, and passes each result to `take`, in order and on
  /// every rank. Only shots whose number is below `fields` come with their field.
  SurveyReport run(const Exec& exec, const std::function<void(const ShotResult<Scalar>&)>& take,
                   Index first = 0, Index fields = 0);
  /// Works as `run` does on the listed `shots`, which must rise, but passes each result on as soon
  /// as its round ends. The order is kept only if more than one result comes with its field.
  SurveyReport run_shots(const Exec& exec,
                         const std::function<void(const ShotResult<Scalar>&)>& take,
                         const std::vector<Index>& shots, Index fields = 0);
  /// Solves all shots and returns their data.
  Simulation simulate(const Exec& exec);

  /// Returns the misfit to `observed` and its gradient. Throws `InvalidArgument` if the data do not
  /// match the survey or are not finite. Like both Jacobian products, it is exact for the discrete
  /// problem and takes two solves a shot. Grids, layers, stencils and the background
  /// count as fixed in all three calls.
  Misfit gradient(const Exec& exec, const SurveyData& observed, const MisfitOptions& options = {});
  /// Returns J v, the change in the data for a small `change` v of the model's `values()`.
  Simulation jacobian(const Exec& exec, const std::vector<double>& change);
  /// Applies the Jacobian's adjoint: returns the g for which g·v = Re Σ conj(data) J v for every v.
  ModelGradient jacobian_adjoint(const Exec& exec, const SurveyData& data);

  /// Maps the data u of a shot to weights w. It runs on the ranks that have solved for that shot.
  using Weights = std::function<std::vector<std::complex<double>>(
      Index shot, const std::vector<std::complex<double>>& data)>;
  /// Returns the gradient of Re Σ w u over the `shots`, which must rise, at fixed weights. So it
  /// gives the gradient of any misfit that changes by Re Σ w δu. Of the `options`, only `check` and
  /// `finds_illumination` count.
  ModelGradient back_propagate(const Exec& exec, const std::vector<Index>& shots,
                               const Weights& weights, const MisfitOptions& options = {});

 private:
  std::shared_ptr<ShotScheduler<Scalar, Exec>> scheduler_;
};

}  // namespace lytikos
