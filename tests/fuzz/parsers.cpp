// libFuzzer's entry into the parser that LYTIKOS_PARSER names. A parser may throw InvalidArgument
// and nothing else, and what it accepts must be fit for use.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include <lytikos/io/matrix_market.hpp>
#include <lytikos/io/npy_header.hpp>
#include <lytikos/io/parameter_file.hpp>
#include <lytikos/io/table.hpp>

#include "drivers/hpl/input.hpp"
#include "io/src/arrays/boeing_parser.hpp"
#include "io/src/models/formats.hpp"
#include "io/src/models/segy_layout.hpp"
#include "io/src/traces/trace_headers.hpp"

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

void read_entries(io::EntryParser&& parser) {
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

void parse_market(const std::string& bytes) {
  std::istringstream text(bytes);
  read_entries(io::MarketParser(text, "a.mtx"));
}

void parse_boeing(const std::string& bytes) {
  read_entries(
      io::BoeingParser([&] { return std::make_unique<std::istringstream>(bytes); }, "a.rb"));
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

/// The first four bytes, which belong to the text header, also stand for what the user states.
void parse_segy(const std::string& bytes) {
  std::istringstream stream(bytes);
  io::SegyFile file(stream);
  const auto byte = [&](int at) { return static_cast<unsigned char>(bytes[at]); };
  io::StatedLayout stated;
  stated.line_bytes = {byte(0), byte(1)};
  stated.holds_speeds = (byte(2) & 1) != 0;
  if ((byte(2) & 2) != 0) stated.shape = {file.traces(), file.samples()};
  if (byte(3) < 2) stated.ibm_floats = byte(3) == 1;
  const io::SegyFormat format = io::format_of_samples(file, stated);
  io::SegyColumns columns = io::arrange_traces(file, stated);
  ensure(static_cast<Index>(columns.traces.size()) == file.traces() &&
         (columns.inlines == 0 || file.traces() % columns.inlines == 0));
  std::sort(columns.traces.begin(), columns.traces.end());
  std::vector<double> values(file.samples());
  for (Index trace = 0; trace < file.traces(); ++trace) {
    ensure(columns.traces[trace] == trace);
    file.read_trace(trace, format, values.data());
  }
}

void parse_gathers(const std::string& bytes) {
  std::istringstream stream(bytes);
  io::SegyFile file(stream);
  const std::vector<io::TraceHeader> headers = io::read_trace_headers(file);
  ensure(static_cast<Index>(headers.size()) == file.traces());
  const io::SegyFormat format = io::format_of_traces(file, {});
  std::vector<double> values(file.samples());
  for (Index trace = 0; trace < file.traces(); ++trace) {
    const io::TraceHeader& header = headers[trace];
    ensure(header.interval > 0 && std::isfinite(header.start));
    for (int axis = 0; axis < 3; ++axis)
      ensure(std::isfinite(header.source[axis]) && std::isfinite(header.receiver[axis]));
    file.read_trace(trace, format, values.data());
  }
}

/// The first four bytes stand for what the user states: three sizes, and some flags.
void parse_raw(const std::string& bytes) {
  if (bytes.size() < 4) return;
  const auto byte = [&](int at) { return static_cast<unsigned char>(bytes[at]); };
  io::StatedLayout stated{{byte(0), byte(1), byte(2)}, (byte(3) & 1) != 0, (byte(3) & 2) != 0};
  if ((byte(3) & 4) != 0) stated.shape.pop_back();
  if ((byte(3) & 8) != 0) {
    for (Index& size : stated.shape) size <<= 23;
  }
  std::istringstream file(bytes.substr(4));
  const io::NpyHeader header = io::raw_header(file, "c.bin", stated);
  ensure(header.shape == stated.shape && header.data_bytes() == bytes.size() - 4.0);
  io::warning_of_order(file, "c.bin", header);
  ensure(file.good());
}

}  // namespace lytikos::drivers

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    lytikos::drivers::LYTIKOS_PARSER(std::string(data, size));
  } catch (const lytikos::InvalidArgument&) {
  }
  return 0;
}
