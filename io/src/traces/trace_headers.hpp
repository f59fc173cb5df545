// What the headers of SEG-Y say of the traces of shot gathers. Faults throw InvalidArgument,
// without the file's name.
#pragma once

#include <optional>

#include <lytikos/sparse/medium.hpp>

#include "io/src/models/segy_file.hpp"

namespace lytikos::io {

/// The places of a trace header's numbers, counted from 1.
namespace trace_byte {
constexpr int number = 1, record = 9, channel = 13, kind = 29, offset = 37, receiver_elevation = 41,
              source_elevation = 45, source_depth = 49, elevation_scalar = 69,
              coordinate_scalar = 71, source_x = 73, source_y = 77, receiver_x = 81,
              receiver_y = 85, coordinate_unit = 89, delay = 109, samples = 115, interval = 117,
              time_scalar = 215;
}

struct TraceHeader {
  Index record;
  Point source, receiver;
  /// In seconds.
  double start, interval;
  /// False for a dead or auxiliary trace, or one of a geophone's components.
  bool holds_pressure;
};

std::vector<TraceHeader> read_trace_headers(SegyFile& file);

/// Returns the format of the samples. Writers confuse the two kinds of floats, so it refuses a file
/// whose bits fit only the other kind, unless `ibm_floats` states the kind.
SegyFormat format_of_traces(SegyFile& file, std::optional<bool> ibm_floats);

}  // namespace lytikos::io
