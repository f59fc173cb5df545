#pragma once

#include <lytikos/io/survey_files.hpp>
#include <lytikos/io/text_file.hpp>
#include <lytikos/sparse/survey.hpp>

namespace lytikos::io {

struct ObservedData {
  SurveyData data;
  /// As read_table gives them.
  std::vector<std::string> warnings;
};

/// Reads a table as SurveyFiles writes it for the receivers, with its rows in any order. It
/// refuses, with the line, a row that is not finite, is repeated, or is not of this survey, and it
/// names one that is missing. `layout` gives the receivers' coordinates as they are printed.
ObservedData read_observed_data(const TextFile& file, const Survey& survey,
                                const SurveyLayout& layout);

}  // namespace lytikos::io
