// The results of a survey, written solve by solve, so that a run that is cut off loses only the
// solves that it was at.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <lytikos/io/field_slab.hpp>
#include <lytikos/sparse/shots.hpp>

namespace lytikos::io {

/// Where the results go. Those left empty are not written.
struct SurveyPaths {
  /// .npy, or .h5 with an .xdmf file beside it.
  std::string fields = {};
  /// CSV.
  std::string receivers = {};
  std::string history = {};
  /// PNG.
  std::string plot = {};
};

struct SurveyLayout {
  /// Only its nodes, spacing, origin and number of axes count.
  Medium medium;
  Index solves = 1;
  bool single = false;
  /// The coordinates to print for each receiver: x, y and z, or in 2D x and z.
  std::vector<std::vector<double>> receivers = {};
  /// All that the results depend on, as lines of text by names such as "model". Solves of an
  /// earlier run are kept only if it gave the same.
  std::vector<std::pair<std::string, std::string>> settings = {};
};

/// What a report tells of one solve.
struct SolveSummary {
  Status status = Status::ok;
  /// The one that it ended with.
  Method method = Method::cocg;
  Index iterations = 0;
  Index restarts = 0;
  double seconds = 0;
  double residual = 0;
  Preconditioning preconditioner = Preconditioning::none;
};

struct SolveResults {
  SolveSummary summary = {};
  Shot shot = {};
  FieldSlab field = {};
  /// The rest matters on rank 0 alone. These are by the receiver's place in the layout.
  std::map<Index, std::complex<double>> at_receivers = {};
  std::vector<double> history = {};
  /// The picture, for one of the solves.
  std::string plot = {};
};

/// Until `finish`, u.npy grows as u.partial.npy, and so do the others, and a journal beside the
/// first lists the solves that they hold. All calls are collective.
class SurveyFiles {
 public:
  /// Refuses a path that cannot be written, or that another run is writing.
  SurveyFiles(const Communicator& comm, const SurveyPaths& paths);
  ~SurveyFiles();
  SurveyFiles(const SurveyFiles&) = delete;
  SurveyFiles& operator=(const SurveyFiles&) = delete;

  /// The files that it writes besides those that it was given.
  std::vector<std::string> companions() const;

  struct Start {
    /// The first solves, which need not be done again.
    std::vector<SolveSummary> finished;
    /// Later solves that need not be done again either, by their numbers.
    std::map<Index, SolveSummary> ahead = {};
  };
  /// With `resume`, takes up what an earlier run finished, and refuses if that had other settings.
  /// Without it, the first `add` discards that work.
  Start start(const SurveyLayout& layout, bool resume = true);

  /// Writes a solve. If that fails, the others stay readable, and can be resumed. Where
  /// `more_follow` at once, it waits for the disk only with the last of them. Solves may come in
  /// any order, unless their fields or pictures are written.
  void add(Index solve, const SolveResults& results, bool more_follow = false);
  /// The same for the solves that follow those `finished`, one after another.
  void add(const SolveResults& results, bool more_follow = false);

  /// Gives the files their names. Until then those of an earlier run stay as they are. If a solve
  /// has failed, all files but the history take their OutputFile::path_after_failure(), and it
  /// returns those.
  std::vector<std::string> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace lytikos::io
