// Input that is valid but hardly meant: turned axes, other units, a grid that is too coarse. The
// messages spell settings as the command line does.
#pragma once

#include <lytikos/sparse/inversion.hpp>

namespace lytikos {

/// What a message needs to know of how a model was given.
struct ModelSource {
  /// As arrays in the user's units, and not built in.
  bool is_users = true;
  bool holds_indices = false;
  bool has_given_layer = false;
};

/// The warnings that a survey of this model deserves, on every rank. It throws InvalidArgument if
/// the grid cannot hold the waves. Collective.
std::vector<std::string> doubts_about(WaveModel& model, const ModelSource& source,
                                      const Survey& survey);

/// Those that the model of an inversion deserves.
std::vector<std::string> doubts_about(const InversionResult& result, const WaveModel& found);

/// These give the end of a message, from its semicolon on, or nothing.
std::string why_outside(const Medium& model, const Point& point);
/// Collective.
std::string why_so_large(WaveModel& model, const ModelSource& source, double frequency);

/// As in "64x64x32", or "64x32" for a 2D medium.
std::string extents_text(const Medium& medium, const Extents& extents);

}  // namespace lytikos
