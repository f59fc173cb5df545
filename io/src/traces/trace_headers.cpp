#include "io/src/traces/trace_headers.hpp"

#include <set>

#include <lytikos/core/message.hpp>

namespace lytikos::io {
namespace {

/// A negative scalar divides, and zero stands for 1.
double times_scalar(double value, double scalar) {
  return scalar < 0 ? value / -scalar : scalar > 0 ? value * scalar : value;
}

}  // namespace

std::vector<TraceHeader> read_trace_headers(SegyFile& file) {
  namespace at = trace_byte;
  const std::vector<SegyFile::Field> fields{{at::record},
                                            {at::kind, 2},
                                            {at::receiver_elevation},
                                            {at::source_elevation},
                                            {at::source_depth},
                                            {at::elevation_scalar, 2},
                                            {at::coordinate_scalar, 2},
                                            {at::source_x},
                                            {at::source_y},
                                            {at::receiver_x},
                                            {at::receiver_y},
                                            {at::coordinate_unit, 2},
                                            {at::delay, 2},
                                            {at::interval, 2},
                                            {at::time_scalar, 2}};
  const std::vector<std::vector<std::int32_t>> values = file.read_fields(fields);
  std::vector<TraceHeader> headers(file.traces());
  for (std::size_t trace = 0; trace < headers.size(); ++trace) {
    const auto word = [&](int byte) -> Index {
      std::size_t n = 0;
      while (fields[n].byte != byte) ++n;
      return values[n][trace];
    };
    const auto coordinate = [&](int byte) {
      return times_scalar(word(byte), word(at::coordinate_scalar));
    };
    const auto height = [&](int byte) {
      return times_scalar(word(byte), word(at::elevation_scalar));
    };
    if (word(at::coordinate_unit) >= 2 && word(at::coordinate_unit) <= 4)
      throw InvalidArgument("its coordinates are angles, as byte 89 says; project them onto a map");
    const Index own_interval = word(at::interval) & 0xFFFF,
                interval = own_interval > 0 ? own_interval : file.interval();
    if (interval == 0)
      throw InvalidArgument("it gives no interval for its samples, at byte 117 or 3217");
    const Index kind = word(at::kind);
    headers[trace] = {word(at::record),
                      {coordinate(at::source_x), coordinate(at::source_y),
                       height(at::source_depth) - height(at::source_elevation)},
                      {coordinate(at::receiver_x), coordinate(at::receiver_y),
                       0 - height(at::receiver_elevation)},
                      times_scalar(word(at::delay), word(at::time_scalar)) / 1e3,
                      static_cast<double>(interval) / 1e6,
                      kind <= 1 || kind == 11};
  }
  return headers;
}

/// An IBM float starts its fraction with a hexadecimal digit that is not zero. Among IEEE floats,
/// that place holds a zero in one of sixteen.
SegyFormat format_of_traces(SegyFile& file, std::optional<bool> ibm_floats) {
  if (ibm_floats) return *ibm_floats ? SegyFormat::ibm : SegyFormat::ieee;
  const bool says_ibm = file.format() == SegyFormat::ibm;
  if (!says_ibm && file.format() != SegyFormat::ieee) return file.format();
  constexpr Index traces_to_try = 50;
  std::set<std::uint32_t> distinct;
  std::vector<double> words(file.samples());
  for (Index trace = 0; trace < file.traces(); trace += divide_up(file.traces(), traces_to_try)) {
    file.read_trace(trace, SegyFormat::uint32, words.data());
    for (const double word : words) distinct.insert(static_cast<std::uint32_t>(word) & 0x7FFFFFFF);
  }
  std::size_t unnormalized = 0;
  for (const std::uint32_t bits : distinct)
    unnormalized += (bits & 0xFFFFFF) != 0 && (bits & 0xF00000) == 0;
  const bool is_doubtful =
      says_ibm ? 50 * unnormalized > distinct.size() : unnormalized == 0 && distinct.size() > 1000;
  require(!is_doubtful, sentence("its header says ", says_ibm ? "IBM" : "IEEE",
                                 " floats, but its samples look like ", says_ibm ? "IEEE" : "IBM",
                                 " floats; state which by ", the_setting("segy-format=ieee"),
                                 " or ", the_setting("segy-format=ibm")));
  return file.format();
}

}  // namespace lytikos::io
