// The formats of Harwell-Boeing and Rutherford-Boeing: a header, and then a matrix by compressed
// columns, in three lists. The lists are read side by side, so that none is held in memory.
#pragma once

#include <functional>
#include <optional>

#include <lytikos/io/entry_parser.hpp>

#include "io/src/arrays/fortran_list.hpp"

namespace lytikos::io {

class BoeingParser final : public EntryParser {
 public:
  /// Reads the header. Each call of `open` returns the text from its start.
  BoeingParser(const std::function<std::unique_ptr<std::istream>()>& open, const std::string& name);

  bool read_entry(std::vector<MarketEntry>& entries) override;

 private:
  void read_type_and_sizes(const LineReader& lines, const std::string& line);
  void next_column();

  std::optional<FortranList> starts_, rows_, values_;
  Index read_ = 0;
  /// The column of the last entry, and the number of entries up to its end.
  Index column_ = -2, column_end_ = 0;
};

}  // namespace lytikos::io
