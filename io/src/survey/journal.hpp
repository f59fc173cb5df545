// The list of a survey's finished solves. It is text, which grows by a line after each solve's
// results are on disk:
//
//   lytikos survey journal 2
//   setting NAME: TEXT
//   solve SUMMARY MARKS
//   solve NUMBER SUMMARY CHECKSUM RECEIVERS|HISTORY
//   placed MARKS
//
// A SUMMARY is STATUS METHOD PRECONDITIONER ITERATIONS RESTARTS SECONDS RESIDUAL. If the error was
// estimated, `error ESTIMATE CELLS LAYER MISSES` follows, with the grid's Refinement and 0 or 1.
// MARKS are the BYTES and the CHECKSUM of each of three streams.
//
// The first form of `solve` is for the next solve in order, whose results the streams hold. The
// second is for a solve that ended before its turn, and holds its rows, each closed by a semicolon.
// `placed` says that the streams have taken such a solve in its turn. Version 1 has only the first
// form.
#pragma once

#include <array>
#include <map>

#include <lytikos/io/checksum.hpp>
#include <lytikos/io/survey_files.hpp>

#include "io/src/disk_file.hpp"

namespace lytikos::io {

/// How far a file that only grows has come.
struct StreamMark {
  Index bytes = 0;
  Checksum checksum;
};
/// Of the receivers, the history and the plot.
using StreamMarks = std::array<StreamMark, 3>;

/// What a solve adds to those three.
struct SolveRecord {
  SolveSummary summary;
  std::array<std::string, 3> streams;
};

/// It belongs to one rank.
class Journal {
 public:
  using Settings = decltype(SurveyLayout::settings);

  explicit Journal(const std::string& path);
  /// Removes the file if it is empty.
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  struct Contents {
    std::map<std::string, std::string> settings;
    /// The first solves, which the streams hold up to their `marks`.
    std::vector<SolveSummary> solves;
    StreamMarks marks;
    std::map<Index, SolveRecord> waiting;
  };
  /// A last line that was cut off does not count, and the next one takes its place.
  Contents read();

  void start_anew(const Settings& settings);
  /// The lines of these three go to the disk with the next `commit`.
  void add(const SolveSummary& solve, const StreamMarks& marks);
  void add_waiting(Index number, const SolveRecord& solve);
  void add_placed(const StreamMarks& marks);
  void commit();
  void clear();

 private:
  void append(const std::string& lines);

  std::string path_;
  DiskFile file_;
  Index end_ = 0;
  std::string pending_;
};

}  // namespace lytikos::io
