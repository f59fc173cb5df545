#include "io/src/survey/journal.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <utility>

#include "io/internal/numbers.hpp"

namespace lytikos::io {
namespace {

const std::string journal_heading = "lytikos survey journal 2",
                  first_journal_heading = "lytikos survey journal 1";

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

bool is_factor(int factor) { return Range{1, 1024}.contains(factor); }

bool read_summary(std::istream& words, SolveSummary& solve) {
  if (!read_name(words, Status::inaccurate, solve.status) ||
      !read_name(words, Method::direct, solve.method) ||
      !read_name(words, Preconditioning::two_grid, solve.preconditioner))
    return false;
  std::string residual;
  words >> solve.iterations >> solve.restarts >> solve.seconds >> residual;
  solve.residual = to_real(residual).value_or(NAN);
  if ((words >> std::ws).peek() == 'e') {
    std::string word, estimate;
    words >> word >> estimate >> solve.refinement.cells >> solve.refinement.layer >>
        solve.misses_accuracy;
    solve.error_estimate = to_real(estimate).value_or(NAN);
    if (word != "error" || !is_factor(solve.refinement.cells) || !is_factor(solve.refinement.layer))
      return false;
  }
  return !words.fail();
}

bool read_marks(std::istream& words, StreamMarks& marks) {
  for (StreamMark& mark : marks) words >> mark.bytes >> mark.checksum.value;
  return !words.fail();
}

bool read_waiting(std::istream& words, SolveRecord& solve) {
  std::uint64_t checksum = 0;
  std::string rows;
  if (!read_summary(words, solve.summary) || !(words >> checksum >> rows)) return false;
  if (Checksum().add(rows.data(), rows.size()).value != checksum) return false;
  std::replace(rows.begin(), rows.end(), ';', '\n');
  solve.streams = {rows.substr(0, rows.find('|')), rows.substr(rows.find('|') + 1), ""};
  return true;
}

/// Reads a line that starts with `kind`, and returns whether it is sound.
bool read_event(const std::string& kind, std::istream& words, Journal::Contents& contents) {
  if (kind == "placed") {
    const auto next = contents.waiting.extract(static_cast<Index>(contents.solves.size()));
    if (next) contents.solves.push_back(next.mapped().summary);
    return next && read_marks(words, contents.marks);
  }
  if (kind != "solve") return false;
  if (std::isdigit((words >> std::ws).peek()) == 0)
    return read_summary(words, contents.solves.emplace_back()) && read_marks(words, contents.marks);
  Index number = 0;
  return words >> number && number > static_cast<Index>(contents.solves.size()) &&
         read_waiting(words, contents.waiting[number]);
}

std::string summary_text(const SolveSummary& solve) {
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line.precision(17);
  line << to_string(solve.status) << ' ' << to_string(solve.method) << ' '
       << to_string(solve.preconditioner) << ' ' << solve.iterations << ' ' << solve.restarts << ' '
       << solve.seconds << ' ' << solve.residual;
  if (!std::isnan(solve.error_estimate) || solve.misses_accuracy) {
    line << " error " << solve.error_estimate << ' ' << solve.refinement.cells << ' '
         << solve.refinement.layer << ' ' << solve.misses_accuracy;
  }
  return line.str();
}

std::string marks_text(const StreamMarks& marks) {
  std::string text;
  for (const StreamMark& mark : marks)
    text += ' ' + std::to_string(mark.bytes) + ' ' + std::to_string(mark.checksum.value);
  return text;
}

}  // namespace

Journal::Journal(const std::string& path)
    : path_(path), file_(path, path, DiskFile::Mode::existing_or_new) {}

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
      require(line == journal_heading || line == first_journal_heading,
              std::string(place)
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
      require(read_event(kind, words, contents), place + "the line is damaged");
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
  pending_ += "solve " + summary_text(solve) + marks_text(marks) + "\n";
}

void Journal::add_waiting(Index number, const SolveRecord& solve) {
  std::string rows = solve.streams[0] + '|' + solve.streams[1];
  std::replace(rows.begin(), rows.end(), '\n', ';');
  pending_ += "solve " + std::to_string(number) + ' ' + summary_text(solve.summary) + ' ' +
              std::to_string(Checksum().add(rows.data(), rows.size()).value) + ' ' + rows + "\n";
}

void Journal::add_placed(const StreamMarks& marks) {
  pending_ += "placed" + marks_text(marks) + "\n";
}

void Journal::commit() {
  file_.write(0, journal_heading);  // the file may have begun as version 1
  append(std::exchange(pending_, {}));
}

void Journal::clear() { file_.truncate(end_ = 0); }

void Journal::append(const std::string& lines) {
  file_.truncate(end_);
  file_.write(end_, lines);
  file_.sync();
  end_ += static_cast<Index>(lines.size());
}

}  // namespace lytikos::io
