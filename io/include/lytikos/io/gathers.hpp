// Shot gathers: traces in time, each with its source and its receiver.
#pragma once

#include <lytikos/io/output_file.hpp>
#include <lytikos/sparse/survey.hpp>
#include <lytikos/sparse/traces.hpp>

namespace lytikos::io {

struct GatherOptions {
  /// The frequencies to which the traces are transformed, in hertz.
  std::vector<double> frequencies;
  TraceWindow window = {};
  /// These replace the depths in the file.
  std::optional<double> source_depth = {}, receiver_depth = {};
  /// If set, overrides the sample format in the header, as in `StatedLayout`.
  std::optional<bool> ibm_floats = {};
};

/// Holds a survey with a shot for each frequency and gather, the gathers running fastest.
struct Gathers {
  Survey survey;
  SurveyData data;
  /// Each gather's field record number.
  std::vector<double> records;
  /// Tells of the traces that were left out.
  Warnings warnings;
};

/// Reads the gathers of a SEG-Y file, and transforms them with the `damping` of the `model`. A
/// gather is the traces with one record number and one source. Depth is minus the elevation. Throws
/// `InvalidArgument` for a malformed file, one without a geometry, or a frequency that it cannot
/// hold. The call is collective.
Gathers read_gathers(const Communicator& comm, const std::string& path, const Medium& model,
                     const GatherOptions& options);

/// Returns the time at which the last trace of a SEG-Y file ends. It throws as `read_gathers` does,
/// and is collective.
double record_length(const Communicator& comm, const std::string& path);

/// Writes the traces of a survey at one frequency, as SEG-Y or `.npy` by the file's extension.
class GatherWriter {
 public:
  /// Throws `InvalidArgument` if the format cannot hold such traces, or their positions to within
  /// `precision`. It does not communicate.
  GatherWriter(OutputFile file, Survey survey, Index samples, double interval, double precision);

  /// `trace(shot, n)` gives the samples for the shot's receiver number n. Only rank 0 calls it. The
  /// call is collective.
  void write(const std::function<std::vector<double>(Index shot, Index n)>& trace) const;

 private:
  std::string file_header() const;
  std::string trace_header(Index number, Index shot, Index n, const Point& receiver) const;

  OutputFile file_;
  Survey survey_;
  Index samples_;
  double interval_;
  bool is_segy_;
  /// SEG-Y holds each coordinate times this, as a whole number.
  int scale_ = 10000;
};

/// Returns the wavelet that a table of `time` and `amplitude` holds. Throws `InvalidArgument`
/// unless the times rise evenly. The call is collective.
TimeSeries read_wavelet(const Communicator& comm, const std::string& path, Warnings& warnings);

}  // namespace lytikos::io
