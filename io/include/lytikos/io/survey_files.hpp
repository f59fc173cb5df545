// Writes the results of a survey solve by solve, so that an interrupted run loses only the solves
// that were in progress.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <lytikos/io/field_slab.hpp>
#include <lytikos/sparse/shots.hpp>

namespace lytikos::io {

/// The paths of a survey's output files. A file whose path is empty is not written.
struct SurveyPaths {
  /// The file for the wavefields: `.npy`, or `.h5` with an `.xdmf` file written beside it.
  std::string fields = {};
  /// The CSV file for the field at the receivers.
  std::string receivers = {};
  /// The CSV file for the residual after each iteration.
  std::string history = {};
  /// The PNG file for the picture.
  std::string plot = {};
};

/// What the output files need to know about a survey before its first solve.
struct SurveyLayout {
  /// The grid of the fields. Only its nodes, spacing, origin and number of axes are used.
  Medium medium;
  /// The number of solves in the survey.
  Index solves = 1;
  /// Whether the fields are stored in single precision.
  bool single = false;
  /// The coordinates to print for each receiver: x, y and z, or in 2D x and z.
  std::vector<std::vector<double>> receivers = {};
  /// All settings that the results depend on, as pairs of a name, such as "model", and a line of
  /// text. The solves of an earlier run are resumed only if it had the same settings.
  std::vector<std::pair<std::string, std::string>> settings = {};
};

/// The figures of one solve that a report shows. They are kept for a resumed run.
struct SolveSummary {
  Status status = Status::ok;
  /// The method that the solve ended with.
  Method method = Method::cocg;
  Index iterations = 0;
  Index restarts = 0;
  double seconds = 0;
  /// The final relative residual.
  double residual = 0;
  Preconditioning preconditioner = Preconditioning::none;
  /// The estimated error at the solve's frequency, or NaN, and the grid that it is for.
  double error_estimate = NAN;
  Refinement refinement = {};
  /// Whether that error makes the survey `inaccurate`.
  bool misses_accuracy = false;
};

/// The results of one solve, as `SurveyFiles::add` takes them.
struct SolveResults {
  SolveSummary summary = {};
  Shot shot = {};
  /// This rank's planes of the wavefield.
  FieldSlab field = {};
  /// The field at the receivers, by their index in `SurveyLayout::receivers`. Only the values of
  /// rank 0 are used.
  std::map<Index, std::complex<double>> at_receivers = {};
  /// The relative residual at the start and after each iteration. Only the values of rank 0 are
  /// used.
  std::vector<double> history = {};
  /// The bytes of the PNG picture, which only one of the solves should give. Only those of rank 0
  /// are used.
  std::string plot = {};
};

/// Writes a survey's results solve by solve, so that an interrupted run can be resumed. Call
/// `start`, then `add` for each solve, and then `finish`. These calls and the constructor are
/// collective.
///
/// Until `finish`, each file grows under a name such as `u.partial.npy` for `u.npy`. A journal
/// beside the first file lists the solves that are complete.
class SurveyFiles {
 public:
  /// Claims the output files. Throws `InvalidArgument` if a path cannot be written, if another run
  /// is writing it, or if this build lacks its format.
  SurveyFiles(const Communicator& comm, const SurveyPaths& paths);
  ~SurveyFiles();
  SurveyFiles(const SurveyFiles&) = delete;
  SurveyFiles& operator=(const SurveyFiles&) = delete;

  /// Returns the paths that may be written besides the given ones: the partial files, the files of
  /// a failed run, the XDMF file and the journal.
  std::vector<std::string> companions() const;

  /// The solves that an earlier run completed, and that need not be repeated.
  struct Start {
    /// The summaries of the completed solves 0, 1, … up to the first gap.
    std::vector<SolveSummary> finished;
    /// The summaries of the completed solves after that gap, by their numbers.
    std::map<Index, SolveSummary> ahead = {};
  };
  /// Prepares the files, and returns the solves that are already complete. With `resume`, it takes
  /// over the work of an earlier run, and throws `InvalidArgument` if that run had other settings
  /// or its files have changed. Without `resume`, the first `add` discards that work.
  Start start(const SurveyLayout& layout, bool resume = true);

  /// Writes the results of the solve number `solve`, counted from 0, unless it is already written.
  /// Solves may come in any order, unless their fields or pictures are written. Set `more_follow`
  /// if another `add` follows at once, so that only the last one need wait for the disk.
  ///
  /// Throws `InvalidArgument` if the number is out of range or out of order, or if the write fails.
  /// The earlier solves then stay readable, and can be resumed.
  void add(Index solve, const SolveResults& results, bool more_follow = false);
  /// Writes the results of the next solve, as the overload with a number does. The numbers count on
  /// from the end of `Start::finished`.
  void add(const SolveResults& results, bool more_follow = false);

  /// Gives the files their final names. The files of an earlier run stay unchanged until then. If
  /// any solve failed, all files except the history take their `OutputFile::path_after_failure()`,
  /// and the call returns those paths. Otherwise it returns an empty list.
  ///
  /// Throws `InvalidArgument` if solves are missing or a file cannot be renamed.
  std::vector<std::string> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace lytikos::io
