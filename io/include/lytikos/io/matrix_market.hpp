// The Matrix Market format: a banner, comments, a line of sizes, and a line for each entry.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/io/line_reader.hpp>

namespace lytikos::io {

struct MarketHeader {
  enum class Field { real, complex, pattern };
  enum class Symmetry { general, symmetric, hermitian, skew };

  /// Whether entries come with their indices, and not column after column.
  bool coordinates = true;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index columns = 0;
  /// The entries that the file holds, without their mirror images.
  Index stored = 0;
  Index size_line = 0;
};

using MarketEntry = MatrixEntry<Kokkos::complex<double>>;

/// Reads a file from start to end. A fault throws InvalidArgument, with the name and the line.
class MarketParser {
 public:
  /// Reads up to the first entry.
  MarketParser(std::istream& text, const std::string& name);

  const MarketHeader& header() const { return header_; }

  /// Appends the next entry, and its mirror image if it has one. Returns false at the end.
  bool read_entry(std::vector<MarketEntry>& entries);
  /// A warning that the file may be cut inside its last number, or nothing.
  const std::string& warning() const { return warning_; }

 private:
  void watch_for_cut();
  /// Sets `words_` to the next line that has any outside a comment.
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
  /// A vector is one column, of which the file leaves out the count and the indices.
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
