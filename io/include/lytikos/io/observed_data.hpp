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
  /// The table's `weight` column, or empty if it has none.
  DataWeights weights = {};
};

/// The receivers that a table of observed data names.
struct ObservedReceivers {
  /// Their numbers in the table, in rising order.
  std::vector<double> numbers;
  /// Their coordinates, as the first row of each has them.
  std::vector<std::vector<double>> coordinates;
  /// For each solve, the positions in these lists of the receivers that have a row for it.
  std::vector<std::vector<Index>> active;
};

/// Finds the receivers in the table of a survey with so many `solves`. A `planar` model's table has
/// no y. Throws `InvalidArgument` for a malformed row, or a solve without rows. It does not
/// communicate.
ObservedReceivers find_observed_receivers(const TextFile& file, bool planar, std::size_t solves);

/// Reads observed data from a table in the format of the receiver file that `SurveyFiles` writes.
/// The rows may come in any order. `layout` gives the receivers' coordinates as that file prints
/// them. `numbers` are the receivers' numbers in the table, if those do not count from 0. The call
/// does not communicate.
///
/// Throws `InvalidArgument`, with the line, for a row that is not finite, is repeated, or does not
/// belong to `survey`. It also throws if a row is missing, and names its solve and receiver.
ObservedData read_observed_data(const TextFile& file, const Survey& survey,
                                const SurveyLayout& layout,
                                const std::vector<double>& numbers = {});

}  // namespace lytikos::io
