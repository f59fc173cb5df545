// What the formats that list a matrix's entries have in common, in Matrix Market's terms.
#pragma once

#include <string>
#include <vector>

#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/io/line_reader.hpp>

namespace lytikos::io {

/// The type and the sizes of a matrix in a file.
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
  /// The number of the line that gives the sizes, counted from 1. It is 0 in a binary file.
  Index size_line = 0;
};

/// One entry of a file, with indices that count from 0.
using MarketEntry = MatrixEntry<Kokkos::complex<double>>;

/// Parses a file from start to end, without MPI. A malformed file throws `InvalidArgument`, whose
/// message gives the name and the place.
class EntryParser {
 public:
  virtual ~EntryParser() = default;

  const MarketHeader& header() const { return header_; }

  /// Appends the next entry to `entries`, followed by its mirror image if the file's symmetry
  /// implies one. Returns false at the end of the file.
  virtual bool read_entry(std::vector<MarketEntry>& entries) = 0;
  /// Returns a warning about what has been read, or an empty string.
  const std::string& warning() const { return warning_; }

 protected:
  /// Appends the entry in the current line of `lines`, and its mirror image. `general` says how a
  /// header would allow entries in both triangles.
  void add(const LineReader& lines, MarketEntry entry, const char* general,
           std::vector<MarketEntry>& entries);

  MarketHeader header_;
  std::string warning_;

 private:
  /// The first lines with an entry below, and above, the diagonal.
  Index first_below_ = 0;
  Index first_above_ = 0;
};

}  // namespace lytikos::io
