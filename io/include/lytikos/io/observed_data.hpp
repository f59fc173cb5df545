#pragma once

#include <lytikos/io/survey_files.hpp>
#include <lytikos/io/text_file.hpp>
#include <lytikos/sparse/survey.hpp>

namespace lytikos::io {

/// The result of `read_observed_data`.
struct ObservedData {
  /// The observed field of each shot at each of its receivers.
  SurveyData data;
  /// The warnings of `read_table` about text that it skipped.
  std::vector<std::string> warnings;
};

/// Reads observed data from a table in the format of the receiver file that `SurveyFiles` writes.
/// The rows may come in any order. `layout` gives the receivers' coordinates as that file prints
/// them. The call does not communicate.
///
/// Throws `InvalidArgument`, with the line, for a row that is not finite, is repeated, or does not
/// belong to `survey`. It also throws if a row is missing, and names its solve and receiver.
ObservedData read_observed_data(const TextFile& file, const Survey& survey,
                                const SurveyLayout& layout);

}  // namespace lytikos::io
