// The Matrix Market format: a banner, comments, a line of sizes, and a line for each entry.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/io/line_reader.hpp>

namespace lytikos::io {

/// The banner and the sizes of a Matrix Market file.
struct MarketHeader {
  /// The type of the values. Integers count as `real`. A `pattern` has no values, and its entries
  /// are read as ones.
  enum class Field { real, complex, pattern };
  /// How the stored triangle gives the other one. A `general` file stores both.
  enum class Symmetry { general, symmetric, hermitian, skew };

  /// Whether each entry comes with its indices. If false, the file lists all entries column by
  /// column.
  bool coordinates = true;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index columns = 0;
  /// The number of entries that the file stores, without their mirror images.
  Index stored = 0;
  /// The number of the line that gives the sizes, counted from 1.
  Index size_line = 0;
};

/// One entry of a Matrix Market file, with indices that count from 0.
using MarketEntry = MatrixEntry<Kokkos::complex<double>>;

/// Parses Matrix Market text from start to end, without MPI. Malformed text throws
/// `InvalidArgument`, whose message gives the name and the line.
class MarketParser {
 public:
  /// Reads the banner and the sizes. `text` must outlive the parser, and `name` names it in
  /// messages.
  MarketParser(std::istream& text, const std::string& name);

  const MarketHeader& header() const { return header_; }

  /// Appends the next entry to `entries`, followed by its mirror image if the file's symmetry
  /// implies one. Returns false at the end of the file.
  bool read_entry(std::vector<MarketEntry>& entries);
  /// Returns a warning if the file may be truncated inside its last number, and an empty string
  /// otherwise.
  const std::string& warning() const { return warning_; }

 private:
  void watch_for_cut();
  /// Sets `words_` to the words of the next line that has any outside a comment.
  bool next_words();
  void read_banner();
  void read_sizes();
  void require_words(std::size_t count, const char* what) const;
  Index whole_number(const std::string& word, const char* what) const;
  Index index(const std::string& word, Index size, const char* what) const;
  double number(const std::string& word) const;
  void add_mirrored(MarketEntry entry, std::vector<MarketEntry>& entries);

  LineReader lines_;
  std::string line_;
  std::vector<std::string> words_;
  MarketHeader header_;
  /// Whether the file holds a vector: one column, whose count and index the file leaves out.
  bool is_vector_ = false;
  Index read_ = 0;
  /// The place of an array's next entry.
  Index row_ = 0;
  Index column_ = 0;
  /// The first lines with an entry below, and above, the diagonal.
  Index first_below_ = 0;
  Index first_above_ = 0;
  /// How many entries so far ended in a number of each length, without its sign.
  std::array<Index, 32> lengths_{};
  std::string warning_;
};

}  // namespace lytikos::io
