// The Matrix Market format: a banner, comments, a line of sizes, and a line for each entry.
#pragma once

#include <array>

#include <lytikos/io/entry_parser.hpp>

namespace lytikos::io {

/// Parses Matrix Market text. It warns if the file may be truncated inside its last number.
class MarketParser final : public EntryParser {
 public:
  /// Reads the banner and the sizes. `text` must outlive the parser, and `name` names it in
  /// messages.
  MarketParser(std::istream& text, const std::string& name);

  bool read_entry(std::vector<MarketEntry>& entries) override;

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

  LineReader lines_;
  std::string line_;
  std::vector<std::string> words_;
  /// Whether the file holds a vector: one column, whose count and index the file leaves out.
  bool is_vector_ = false;
  Index read_ = 0;
  /// The place of an array's next entry.
  Index row_ = 0;
  Index column_ = 0;
  /// How many entries so far ended in a number of each length, without its sign.
  std::array<Index, 32> lengths_{};
};

}  // namespace lytikos::io
