// What the traces of a SEG-Y file say of the model that they make. A trace is a column of the
// model, and its samples go down along z. Faults throw InvalidArgument, without the file's name.
#pragma once

#include <lytikos/io/model_file.hpp>

#include "io/src/models/segy_file.hpp"

namespace lytikos::io {

struct SegyColumns {
  /// The number of inlines, or 0 for a 2D model.
  Index inlines = 0;
  /// For each column of the model in C order, its trace's number in the file.
  std::vector<Index> traces;
};

/// Sorts the traces by their line numbers. It refuses traces that are missing, repeated, of a cube
/// whose numbers lie elsewhere, or sampled at other depths than the first.
SegyColumns arrange_traces(SegyFile& file, const StatedLayout& stated);

/// Returns the format of the samples. Writers confuse the two kinds of floats, so it refuses a file
/// whose numbers make sense only as the other kind, unless the format is stated.
SegyFormat format_of_samples(SegyFile& file, const StatedLayout& stated);

}  // namespace lytikos::io
