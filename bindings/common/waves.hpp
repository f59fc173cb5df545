// A wave problem whose arrays every rank holds whole, in C order.
#pragma once

#include <lytikos/sparse/doubts.hpp>
#include <lytikos/sparse/inversion.hpp>
#include <lytikos/sparse/transducer.hpp>

#include "bindings/common/option_reader.hpp"
#include "bindings/common/outcome.hpp"

namespace lytikos::bindings {

using Phasor = std::complex<double>;

struct WaveInput {
  /// Two sizes, spacings and coordinates make a 2D model in x and z.
  std::vector<Index> nodes;
  std::vector<double> spacing, origin;
  std::vector<double> frequencies;
  bool holds_indices;
  /// It gives the values of some planes, whenever a rank needs them.
  WaveModel::Loader load;
  /// Whether those include an absorption, whose law the options then give.
  bool has_absorption = false;
};

/// The source of one shot, where that is more than a point.
struct ExtendedSource {
  enum class Kind { points, disc, bowl };
  Kind kind;
  /// A transducer has two: its apex, and its direction or focus.
  std::vector<double> points;
  /// One for each point, or a transducer's pressure.
  std::vector<Phasor> amplitudes;
  double aperture;
};

/// Coordinates follow each other, as many for each point as the model has axes.
struct SurveyInput {
  /// Of unit point sources, or the directions of plane waves.
  std::vector<double> sources;
  bool are_plane_waves = false;
  std::vector<double> receivers = {};
  /// One for each frequency and point source, or none.
  std::vector<Phasor> amplitudes = {};
  /// For each entry of the data, whether it is left out of misfits. It may be empty.
  std::vector<bool> dead = {};
  /// They take the place of `sources`.
  std::vector<ExtendedSource> extended = {};
  /// If it is not zero, each source in turn has so many of the receivers to itself.
  Index receivers_per_shot = 0;
};

/// Throws InvalidArgument on all ranks if their arrays differ. A null array has no entries.
void require_same_entries(const Communicator& comm, const std::string& what, const double* entries,
                          Index count);

/// Data have a row for each frequency and source, the sources running fastest, and in it an entry
/// for each receiver. Calls are collective, and throw Failed where a solve does.
class Waves {
 public:
  using Solver = SurveySolver<Kokkos::complex<double>>;

  Waves(const Communicator& comm, const WaveInput& input, OptionTexts options);
  Waves(const Waves&) = delete;
  Waves& operator=(const Waves&) = delete;

  WaveModel& model() { return model_; }
  Index node_count() const { return model_.shape().nodes[0] * plane_size(); }
  /// Of the last call.
  const SurveyReport& report() const { return report_; }
  /// The factor on each shot in the last misfit.
  const std::vector<Phasor>& amplitudes() const { return amplitudes_; }

  /// The calls below work on this survey.
  void set_survey(const SurveyInput& input);
  /// Either may be null. The fields follow each other as the rows of the data do.
  void solve(Phasor* data, Phasor* fields, Warnings& warnings);
  /// Returns the misfit. `imaginary`, which may be null, takes the derivatives by imaginary parts.
  double gradient(const Phasor* observed, const MisfitOptions& options, double* gradient,
                  double* imaginary, Warnings& warnings);
  void jacobian(const double* change, Phasor* data, Warnings& warnings);
  void jacobian_adjoint(const Phasor* data, double* gradient, Warnings& warnings);
  InversionResult invert(const Phasor* observed, const InversionOptions& options,
                         Warnings& warnings);
  /// Throws Failed if the last of those calls gave all its results, but missed the accuracy.
  void require_accuracy() const;

  /// Returns the entries of an array in the data's shape that belong to live receivers.
  template <class Value>
  std::vector<std::vector<Value>> rows_of(const Value* data) const {
    const Survey& survey = solver_->survey();
    require_same_entries(model_.comm(), "the data", reinterpret_cast<const double*>(data),
                         (std::is_same_v<Value, Phasor> ? 2 : 1) * survey.shots.size() * width_);
    std::vector<std::vector<Value>> rows(survey.shots.size());
    for (std::size_t n = 0; n < rows.size(); ++n) {
      for (const Index k : survey.receivers_of(n)) rows[n].push_back(data[n * width_ + k % width_]);
    }
    return rows;
  }

  /// The real parts of the speeds or indices, and their imaginary parts unless those are null.
  void set_values(const double* values, const double* imaginary = nullptr);

  /// Between whole arrays and the model's even_share().
  template <class Value>
  std::vector<Value> share_of(const Value* whole) const {
    const Range share = model_.even_share();
    return std::vector<Value>(whole + share.begin * plane_size(), whole + share.end * plane_size());
  }
  void gather(const std::vector<double>& share, double* whole) const;

  /// Throws InvalidArgument, on this rank alone, if one lies outside the model. With `or_around`,
  /// it
  /// does so only if the model can have no background.
  std::vector<Point> points_in_model(const std::string& what,
                                     const std::vector<double>& coordinates,
                                     bool or_around = false) const;

 private:
  Waves(const Communicator& comm, const WaveInput& input, OptionReader&& reader);

  Index plane_size() const { return model_.shape().nodes[1] * model_.shape().nodes[2]; }
  std::vector<Point> points_of(const std::vector<double>& coordinates) const;
  /// Collective.
  Shot shot_of(const ExtendedSource& source, double frequency);
  /// `extended` has the shots of the input's extended sources, at each frequency in turn.
  Survey survey_of(const SurveyInput& input, std::vector<Shot> extended) const;
  /// Runs a call of the solver, and judges its report.
  template <class Call>
  auto judged(Warnings& warnings, const Call& call);

  std::vector<double> frequencies_;
  WaveModel model_;
  SurveyOptions options_;
  Illumination illumination_;
  std::optional<Solver> solver_;
  /// The entries in a row of the data.
  Index width_ = 0;
  SurveyReport report_;
  std::vector<Phasor> amplitudes_;
};

}  // namespace lytikos::bindings
