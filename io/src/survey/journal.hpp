// The list of a survey's finished solves. It is text, which grows by a line after each solve's
// results are on disk:
//
//   lytikos survey journal 1
//   setting NAME: TEXT
//   solve STATUS METHOD ITERATIONS RESTARTS SECONDS RESIDUAL, and BYTES CHECKSUM of three streams
#pragma once

#include <array>
#include <map>
#include <optional>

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

/// It belongs to one rank, and is locked while it lives.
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
    std::vector<SolveSummary> solves;
    StreamMarks marks;
  };
  /// A last line that was cut off does not count, and the next one takes its place.
  Contents read();

  void start_anew(const Settings& settings);
  /// Its line goes to the disk with the next `commit`.
  void add(const SolveSummary& solve, const StreamMarks& marks);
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
