// The XML that tells ParaView and VisIt what an HDF5 file of fields holds.
#pragma once

#include <lytikos/io/output_file.hpp>
#include <lytikos/io/survey_files.hpp>

namespace lytikos::io {

/// Throws InvalidArgument if XDMF cannot refer to that HDF5 file.
void require_xdmf_name(const std::string& data_path);

/// Solves pass for steps in time. Collective.
void write_xdmf(const OutputFile& file, const std::string& data_path, const SurveyLayout& layout);

}  // namespace lytikos::io
