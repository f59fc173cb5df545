#include <cmath>
#include <map>
#include <numeric>

#include <lytikos/io/matrix_market.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {
namespace {

using Field = MarketHeader::Field;
using Symmetry = MarketHeader::Symmetry;

template <class Value>
Value banner_word(const LineReader& lines, const std::string& word,
                  const std::map<std::string, Value>& known) {
  if (const auto found = known.find(word); found != known.end()) return found->second;
  std::string names;
  for (const auto& each : known) names += (names.empty() ? "" : ", ") + each.first;
  lines.refuse("the banner's " + in_quotes(word) + " is not one of " + names);
}

/// Where an array's column starts, since it leaves out what mirror images give.
Index first_stored_row(const MarketHeader& header, Index column) {
  if (header.symmetry == Symmetry::general) return 0;
  return header.symmetry == Symmetry::skew ? column + 1 : column;
}

}  // namespace

MarketParser::MarketParser(std::istream& text, const std::string& name) : lines_(text, name) {
  read_banner();
  read_sizes();
  row_ = first_stored_row(header_, 0);
}

bool MarketParser::next_words() {
  while (lines_.next(line_)) {
    line_.erase(std::min(line_.find('%'), line_.size()));
    words_ = words_of(line_);
    if (!words_.empty()) return true;
  }
  return false;
}

void MarketParser::read_banner() {
  // Some writers put comments first, and printf halves the banner's percent signs.
  const auto is_banner = [&] { return !words_.empty() && words_.front() == "matrixmarket"; };
  while (!is_banner() && lines_.next(line_)) {
    const std::size_t start = line_.find_first_not_of(" \t");
    if (start != std::string::npos && line_[start] != '%') break;
    words_ = words_of(lower_case(line_.erase(0, line_.find_first_not_of(" \t%"))));
  }
  if (is_banner() && words_.size() == 4 && words_[1] == "vector") words_.emplace_back("general");
  if (!is_banner() || words_.size() != 5) {
    lines_.refuse("expected a banner such as '%%MatrixMarket matrix coordinate real general'");
  }
  is_vector_ = banner_word<bool>(lines_, words_[1], {{"matrix", false}, {"vector", true}});
  header_.coordinates =
      banner_word<bool>(lines_, words_[2], {{"coordinate", true}, {"array", false}});
  header_.field = banner_word<Field>(lines_, words_[3],
                                     {{"real", Field::real},
                                      {"double", Field::real},
                                      {"integer", Field::real},
                                      {"unsigned-integer", Field::real},
                                      {"complex", Field::complex},
                                      {"pattern", Field::pattern}});
  header_.symmetry = banner_word<Symmetry>(lines_, words_[4],
                                           {{"general", Symmetry::general},
                                            {"symmetric", Symmetry::symmetric},
                                            {"hermitian", Symmetry::hermitian},
                                            {"skew-symmetric", Symmetry::skew}});
  if (header_.field == Field::pattern && !header_.coordinates) {
    lines_.refuse("an array cannot be a pattern, since it gives no places");
  }
}

void MarketParser::read_sizes() {
  if (!next_words()) lines_.refuse("the file ends before the line of sizes");
  if (is_vector_) {
    require_words(header_.coordinates ? 2 : 1,
                  header_.coordinates ? "the length and the count of entries" : "the length alone");
    words_.insert(words_.begin() + 1, "1");
  }
  require_words(header_.coordinates ? 3 : 2, header_.coordinates
                                                 ? "the counts of rows, columns and entries"
                                                 : "the counts of rows and columns");
  header_.size_line = lines_.number();
  header_.rows = whole_number(words_[0], "the count of rows");
  header_.columns = whole_number(words_[1], "the count of columns");
  const std::string shape = std::to_string(header_.rows) + " x " + std::to_string(header_.columns);
  if (larger(header_.rows, header_.columns) > (header_.coordinates ? Index{1} << 40 : INT32_MAX)) {
    lines_.refuse("a " + shape + " matrix is too large for any memory");
  }
  if (header_.symmetry != Symmetry::general && header_.rows != header_.columns) {
    lines_.refuse("a " + shape + " matrix is not square, so it cannot have the banner's symmetry");
  }
  const Index longest = header_.rows - first_stored_row(header_, 0);
  header_.stored = header_.coordinates ? whole_number(words_[2], "the count of entries")
                   : header_.symmetry == Symmetry::general ? header_.rows * header_.columns
                                                           : longest * (longest + 1) / 2;
}

bool MarketParser::read_entry(std::vector<MarketEntry>& entries) {
  const bool found = next_words();
  if (found != (read_ < header_.stored)) {
    const std::string promised = std::to_string(header_.stored) + " entries that its header gives";
    lines_.refuse(found ? "the file has more than the " + promised
                        : "the file ends after " + std::to_string(read_) + " of the " + promised);
  }
  if (!found) return false;
  ++read_;
  const bool pair = header_.field == Field::complex, pattern = header_.field == Field::pattern;
  MarketEntry entry{row_, column_, 1};
  if (header_.coordinates) {
    const char* const what = is_vector_ ? (pattern ? "an index"
                                           : pair  ? "an index, and a real and an imaginary part"
                                                   : "an index and a value")
                             : pattern  ? "a row and a column"
                             : pair     ? "a row, a column, and a real and an imaginary part"
                                        : "a row, a column and a value";
    require_words((is_vector_ ? 1 : 2) + (pattern ? 0 : pair ? 2 : 1), what);
    entry.row = index(words_[0], header_.rows, "the row");
    if (!is_vector_) entry.column = index(words_[1], header_.columns, "the column");
  } else {
    require_words(pair ? 2 : 1, pair ? "a real and an imaginary part" : "one value on each line");
    if (++row_ == header_.rows) row_ = first_stored_row(header_, ++column_);
  }
  if (pair)
    entry.value = Kokkos::complex<double>{number(words_[words_.size() - 2]), number(words_.back())};
  else if (!pattern) entry.value = number(words_.back());
  watch_for_cut();
  add(lines_, entry, "write 'general' in the banner", entries);
  return true;
}

void MarketParser::watch_for_cut() {
  const std::string& last = words_.back();
  const std::size_t length =
      std::min(last.size() - (last[0] == '-' || last[0] == '+'), lengths_.size() - 1);
  ++lengths_[length];
  if (!lines_.is_unterminated() || line_.back() != last.back()) return;
  const Index longer = std::accumulate(lengths_.begin() + length + 1, lengths_.end(), Index{0});
  if (2 * longer < read_) return;
  warning_ = lines_.about("the last line has no end, and its number " + in_quotes(last) +
                          " is shorter than most others, so the file may be cut short");
}

void MarketParser::require_words(std::size_t count, const char* what) const {
  if (words_.size() == count) return;
  lines_.refuse(std::string("expected ") + what + ", parted by blanks, and found " +
                in_quotes(line_));
}

Index MarketParser::whole_number(const std::string& word, const char* what) const {
  // Whoever saves indices and values as one table of reals writes 3 as 3.0e+00.
  const double value = to_real(word).value_or(-1);
  if (value >= 0 && value <= 0x1p53 && value == std::floor(value)) return static_cast<Index>(value);
  lines_.refuse(std::string(what) + " must be a whole number up to 2^53, not " + in_quotes(word));
}

Index MarketParser::index(const std::string& word, Index size, const char* what) const {
  const Index value = whole_number(word, what);
  if (value == 0) lines_.refuse(std::string(what) + " is 0, and Matrix Market counts from 1");
  if (value > size) {
    lines_.refuse(std::string(what) + " " + word + " is beyond the header's " +
                  std::to_string(size));
  }
  return value - 1;
}

double MarketParser::number(const std::string& word) const {
  if (const auto value = to_fortran_real(word)) return *value;
  const std::string name = lower_case(word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0));
  if (name == "nan") return NAN;
  if (name == "inf" || name == "infinity") return word[0] == '-' ? -HUGE_VAL : HUGE_VAL;
  lines_.refuse(in_quotes(word) + (word.find(',') != std::string::npos
                                       ? " has a comma, and the decimal mark must be a point"
                                       : " is not a number that double precision holds"));
}

}  // namespace lytikos::io
