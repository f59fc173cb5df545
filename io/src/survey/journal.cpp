#include "io/src/survey/journal.hpp"

#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <utility>

#include "io/src/text/numbers.hpp"

namespace lytikos::io {
namespace {

const std::string journal_heading = "lytikos survey journal 1";

/// The value, up to `last`, that to_string gives this word.
template <class Named>
bool read_name(std::istream& words, Named last, Named& value) {
  std::string word;
  words >> word;
  for (int code = 0; code <= static_cast<int>(last); ++code) {
    value = static_cast<Named>(code);
    if (word == to_string(value)) return true;
  }
  return false;
}

bool read_solve(std::istream& words, SolveSummary& solve, StreamMarks& marks) {
  if (!read_name(words, Status::inaccurate, solve.status) ||
      !read_name(words, Method::direct, solve.method) ||
      !read_name(words, Preconditioning::separable, solve.preconditioner))
    return false;
  std::string residual;
  words >> solve.iterations >> solve.restarts >> solve.seconds >> residual;
  solve.residual = to_real(residual).value_or(NAN);
  for (StreamMark& mark : marks) words >> mark.bytes >> mark.checksum.value;
  return !words.fail();
}

}  // namespace

Journal::Journal(const std::string& path)
    : path_(path), file_(path, path, DiskFile::Mode::existing_or_new) {
  require(file_.lock(), "another run is writing these files: it holds " + path);
}

Journal::~Journal() {
  if (file_.size() == 0) std::remove(path_.c_str());
}

Journal::Contents Journal::read() {
  Contents contents;
  std::ifstream file(path_, std::ios::binary);
  end_ = 0;
  Index number = 1;
  for (std::string line; std::getline(file, line) && !file.eof(); end_ = file.tellg(), ++number) {
    const std::string place = path_ + ":" + std::to_string(number) + ": ";
    if (number == 1) {
      require(line == journal_heading, std::string(place)
                                           .append("expected '")
                                           .append(journal_heading)
                                           .append("', and found ")
                                           .append(in_quotes(line)));
      continue;
    }
    std::istringstream words(line);
    words.imbue(std::locale::classic());
    std::string kind, name;
    words >> kind;
    if (kind == "setting" && std::getline(words >> std::ws, name, ':')) {
      std::getline(words.ignore(), contents.settings[name]);
    } else {
      require(kind == "solve" && read_solve(words, contents.solves.emplace_back(), contents.marks),
              place + "the line is damaged");
    }
  }
  return contents;
}

void Journal::start_anew(const Settings& settings) {
  clear();
  std::string lines = journal_heading + "\n";
  for (const auto& [name, text] : settings)
    lines.append("setting ").append(name).append(": ").append(text).append("\n");
  append(lines);
}

void Journal::add(const SolveSummary& solve, const StreamMarks& marks) {
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line.precision(17);
  line << "solve " << to_string(solve.status) << ' ' << to_string(solve.method) << ' '
       << to_string(solve.preconditioner) << ' ' << solve.iterations << ' ' << solve.restarts << ' '
       << solve.seconds << ' ' << solve.residual;
  for (const StreamMark& mark : marks) line << ' ' << mark.bytes << ' ' << mark.checksum.value;
  pending_ += line.str() + "\n";
}

void Journal::commit() { append(std::exchange(pending_, {})); }

void Journal::clear() { file_.truncate(end_ = 0); }

void Journal::append(const std::string& lines) {
  file_.truncate(end_);
  file_.write(end_, lines);
  file_.sync();
  end_ += static_cast<Index>(lines.size());
}

}  // namespace lytikos::io
