// Many shots at several frequencies, their data, and the derivatives of those by the model:
//
//   lytikos::SurveySolver<Kokkos::complex<double>> solver(exec, model, {shots, receivers});
//   auto simulated = solver.simulate(exec);
//   auto fit = solver.gradient(exec, observed);
#pragma once

#include <lytikos/sparse/shots.hpp>

namespace lytikos {

struct Survey {
  std::vector<Shot> shots;
  std::vector<Point> receivers = {};
  /// For each shot, the places among the receivers of those that listen to it. Without these lists,
  /// all listen to all.
  std::vector<std::vector<Index>> listeners = {};

  std::vector<Index> listeners_of(Index shot) const;
  /// Each once, from the lowest.
  std::vector<double> frequencies() const;
  /// Each once.
  std::vector<Point> source_points() const;
};

/// For each shot, the field at each of its listeners. It is the same on every rank.
using SurveyData = std::vector<std::vector<std::complex<double>>>;

struct SurveyOptions {
  StrategyChoice choice = {};
  /// Its progress covers a whole call.
  KrylovOptions krylov = {};
  /// The ranks form so many groups of one size, each of which solves for its own shots. Without a
  /// number, the one that promises the least time.
  std::optional<int> groups = {};
  /// Those of Slabs. They make one group of all ranks.
  std::vector<double> weights = {};
};

/// All solves of one call. It is equal on every rank, but for the seconds.
struct [[nodiscard]] SurveyReport {
  /// That of a solve that failed, if any did.
  Status status = Status::ok;
  Index solves = 0, iterations = 0;
  /// The largest.
  double residual = 0;
  /// For making the operators, and their factors or preconditioners.
  double setup_seconds = 0;
  int groups = 1;
  /// That of the last solve.
  WavePlan plan = {};
  /// Says in a sentence why the status is not `ok`.
  std::string cause = {};
  /// Those of doubts_about.
  Warnings warnings = {};
  /// Those of the first solves that had any.
  std::vector<std::string> notes = {};

  explicit operator bool() const { return status == Status::ok; }
};

template <class Scalar>
struct ShotResult {
  Index shot = 0;
  HelmholtzReport report = {};
  /// At its listeners.
  std::vector<std::complex<double>> heard = {};
  /// If asked for, this rank's part of the field, as ShotSolver::field gives it.
  Range planes = {};
  Array<Scalar, Kokkos::HostSpace> field = {};
  /// Whether the next result comes without a solve in between.
  bool more_follow = false;
};

struct [[nodiscard]] Simulation : SurveyReport {
  SurveyData data;
};

/// Derivatives by the model's values, on its even_share() in C order.
struct [[nodiscard]] ModelGradient : SurveyReport {
  std::vector<double> gradient;
  /// By the imaginary parts of its speeds or indices.
  std::vector<double> imaginary_gradient;
};

struct [[nodiscard]] Misfit : ModelGradient {
  /// ½ Σ |u − d|², and ½ Σ |d|², over the shots that count.
  double misfit = 0, energy = 0;
  /// For each shot, the factor on u.
  std::vector<std::complex<double>> amplitudes;
};

struct MisfitOptions {
  /// Whether each shot's u takes the complex factor that fits its data best.
  bool estimates_amplitudes = false;
  /// Shots at other frequencies do not count.
  double lowest = 0, highest = infinity;
};

template <class Scalar, class Exec>
class SurveyCrew;

/// It solves with the values that the model has at each call, and keeps the last operator and its
/// factor for as long as those stay. Each call makes the checks of doubts_about, and throws
/// OutOfMemory if its solves cannot fit. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class SurveySolver {
 public:
  /// The model must outlive it.
  SurveySolver(const Exec& exec, WaveModel& model, Survey survey,
               const SurveyOptions& options = {});

  WaveModel& model() const;
  const Survey& survey() const;
  /// Takes other shots and receivers, and keeps the last factor for them.
  void set_survey(const Exec& exec, Survey survey);

  /// Hands the result of each shot from `first` on to `take`, in order and on every rank. Only
  /// shots whose number is below `fields` come with their field.
  SurveyReport run(const Exec& exec, const std::function<void(const ShotResult<Scalar>&)>& take,
                   Index first = 0, Index fields = 0);
  /// Solves for some `shots`, given in rising order, and hands each result on as soon as its round
  /// has ended. Results come in the shots' order only if more than one is to come with its field.
  SurveyReport run_shots(const Exec& exec,
                         const std::function<void(const ShotResult<Scalar>&)>& take,
                         const std::vector<Index>& shots, Index fields = 0);
  Simulation simulate(const Exec& exec);

  /// These three are exact for the discrete problem, and take two solves for each shot. Grids,
  /// layers, stencils and a plane wave's background count as fixed.
  Misfit gradient(const Exec& exec, const SurveyData& observed, const MisfitOptions& options = {});
  /// J v: how the data change with a small `change` of the model's values().
  Simulation jacobian(const Exec& exec, const std::vector<double>& change);
  /// The g for which g·v = Re Σ conj(data) J v.
  ModelGradient jacobian_adjoint(const Exec& exec, const SurveyData& data);

 private:
  using Weights = std::function<std::vector<std::complex<double>>(
      Index shot, const std::vector<std::complex<double>>& heard)>;

  /// That of Re Σ w u, with the w that `weights` gives on the ranks that solved for a shot.
  ModelGradient back_propagate(const Exec& exec, const std::vector<Index>& shots,
                               const Weights& weights);

  std::shared_ptr<SurveyCrew<Scalar, Exec>> crew_;
};

}  // namespace lytikos
