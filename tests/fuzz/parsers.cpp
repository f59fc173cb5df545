// libFuzzer's entry into the parser that LYTIKOS_PARSER names. A parser may throw InvalidArgument
// and nothing else, and what it accepts must be fit for use.
#include <cmath>
#include <cstdlib>
#include <sstream>

#include <lytikos/io/matrix_market.hpp>
#include <lytikos/io/npy_header.hpp>
#include <lytikos/io/parameter_file.hpp>
#include <lytikos/io/table.hpp>

#include "drivers/hpl/input.hpp"

namespace lytikos::drivers {

void ensure(bool promise) {
  if (!promise) std::abort();
}

void parse_hpl(const std::string& bytes) {
  const HplInput input = read_hpl_input(io::TextFile("HPL.dat", bytes), 16);
  const HplCase last = input.case_at(input.cases() - 1);
  ensure(last.n >= 0 && last.block > 0 &&
         Range{1, 17}.contains(last.grid.rows * last.grid.columns));
}

void parse_market(const std::string& bytes) {
  std::istringstream text(bytes);
  io::MarketParser parser(text, "a.mtx");
  const io::MarketHeader& header = parser.header();
  Index count = 0;
  for (std::vector<io::MarketEntry> entries; parser.read_entry(entries); entries.clear(), ++count) {
    for (const io::MarketEntry& entry : entries) {
      ensure(Range{0, header.rows}.contains(entry.row) &&
             Range{0, header.columns}.contains(entry.column));
    }
  }
  ensure(count == header.stored);
}

void parse_npy(const std::string& bytes) {
  std::istringstream file(bytes);
  const io::NpyHeader header = io::parse_npy_preamble(io::read_npy_preamble(file));
  const io::NpyHeader again = io::parse_npy_preamble(io::format_npy_preamble(header));
  ensure(again.shape == header.shape && again.kind == header.kind && header.data_bytes() >= 0);
}

void parse_list(const std::string& bytes) {
  io::parse_parameter_tree(io::TextFile(bytes.rfind('<', 0) == 0 ? "p.xml" : "p.yaml", bytes));
}

void parse_table(const std::string& bytes) {
  io::read_table(io::TextFile("s.csv", bytes), {"x", "y", "z"}, {"shot"},
                 [](const io::TableRow& row) {
                   for (const char* name : {"x", "y", "z"}) ensure(std::isfinite(row.at(name)));
                 });
}

}  // namespace lytikos::drivers

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    lytikos::drivers::LYTIKOS_PARSER(std::string(data, size));
  } catch (const lytikos::InvalidArgument&) {
  }
  return 0;
}
