#include <algorithm>
#include <map>

#include <lytikos/core/message.hpp>
#include <lytikos/io/gathers.hpp>

#include "io/src/input_file.hpp"
#include "io/src/shared_files.hpp"
#include "io/src/traces/trace_headers.hpp"

namespace lytikos::io {
namespace {

void check_geometry(const std::vector<TraceHeader>& headers, const Medium& model) {
  const auto first = std::find_if(headers.begin(), headers.end(),
                                  [](const TraceHeader& h) { return h.holds_pressure; });
  require(first != headers.end(),
          "byte 29 marks all its traces as dead, auxiliary, or other than pressure");
  bool has_coordinates = false;
  for (const TraceHeader& trace : headers) {
    if (!trace.holds_pressure) continue;
    for (const Point& point : {trace.source, trace.receiver}) {
      has_coordinates = has_coordinates || point[0] != 0 || point[1] != 0;
      if (!model.planar || std::abs(point[1] - first->source[1]) <= model.spacing[0]) continue;
      throw InvalidArgument(
          sentence("the model is 2D, so its line must run along x, but it has points at y = ",
                   first->source[1], " and y = ", point[1]));
    }
  }
  require(has_coordinates, "its traces have no coordinates at bytes 73 to 88");
}

/// Sets `spectra` to the trace's data, and returns whether it has any sample that is not zero.
bool transform(TimeSeries trace, const TraceHeader& header, const Medium& model,
               const GatherOptions& options, std::complex<double>* spectra) {
  const auto& [from, to] = std::tie(header.source, header.receiver);
  const bool is_live =
      std::any_of(trace.samples.begin(), trace.samples.end(), [](double s) { return s != 0; });
  options.window.apply(trace, std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]));
  for (const double frequency : options.frequencies) {
    if (!(frequency < 0.5 / trace.interval))
      throw InvalidArgument(sentence("its samples are ", trace.interval,
                                     " s apart, and hold no frequency of ", frequency, " Hz"));
    *spectra++ = trace.spectrum(model.angular(frequency));
  }
  return is_live;
}

/// Sorts the traces that are `live` into gathers, in the order of their first traces.
Gathers arranged(const std::vector<TraceHeader>& headers, const std::vector<double>& live,
                 const std::vector<std::complex<double>>& spectra,
                 const std::vector<double>& frequencies) {
  Gathers all;
  Survey& survey = all.survey;
  std::map<std::pair<Index, Point>, std::size_t> gathers;
  std::map<Point, Index> receivers;
  std::vector<std::vector<std::size_t>> members;
  for (std::size_t trace = 0; trace < headers.size(); ++trace) {
    if (live[trace] == 0) continue;
    const TraceHeader& header = headers[trace];
    const auto [gather, is_new] =
        gathers.emplace(std::pair(header.record, header.source), members.size());
    if (is_new) members.emplace_back();
    members[gather->second].push_back(trace);
    if (receivers.emplace(header.receiver, receivers.size()).second)
      survey.receivers.push_back(header.receiver);
  }
  for (std::size_t n = 0; n < frequencies.size(); ++n) {
    for (const std::vector<std::size_t>& traces : members) {
      survey.shots.push_back({frequencies[n], {{headers[traces[0]].source}}});
      all.records.push_back(headers[traces[0]].record);
      std::vector<Index>& active = survey.active_receivers.emplace_back();
      std::vector<std::complex<double>>& data = all.data.emplace_back();
      for (const std::size_t trace : traces) {
        active.push_back(receivers[headers[trace].receiver]);
        data.push_back(spectra[trace * frequencies.size() + n]);
      }
    }
  }
  return all;
}

/// Calls `work` on every rank, and adds the file's name to what it throws. Collective.
void with_segy_file(const Communicator& comm, const std::string& path,
                    const std::function<void(SegyFile&)>& work) {
  require_same_file(comm, path);
  comm.collectively([&] {
    std::ifstream stream;
    open_input(stream, path);
    try {
      SegyFile file(stream);
      work(file);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(path + ": " + error.what());
    }
  });
}

}  // namespace

double record_length(const Communicator& comm, const std::string& path) {
  double end = 0;
  with_segy_file(comm, path, [&](SegyFile& file) {
    for (const TraceHeader& trace : read_trace_headers(file))
      end = larger(end, trace.start + trace.interval * static_cast<double>(file.samples()));
    require(end > 0, "its traces end before the time 0");
  });
  return end;
}

Gathers read_gathers(const Communicator& comm, const std::string& path, const Medium& model,
                     const GatherOptions& options) {
  const std::size_t count = options.frequencies.size();
  std::vector<TraceHeader> headers;
  std::vector<std::complex<double>> spectra;
  std::vector<double> live;
  const auto read_own_share = [&](SegyFile& file) {
    headers = read_trace_headers(file);
    check_geometry(headers, model);
    for (TraceHeader& header : headers) {
      if (model.planar) header.source[1] = header.receiver[1] = 0;
      header.source[2] = options.source_depth.value_or(header.source[2]);
      header.receiver[2] = options.receiver_depth.value_or(header.receiver[2]);
    }
    const SegyFormat format = format_of_traces(file, options.ibm_floats);
    spectra.resize(headers.size() * count);
    live.resize(headers.size());
    const Range own = Range{0, file.traces()}.share(comm.rank(), comm.size());
    for (Index n = own.begin; n < own.end; ++n) {
      if (!headers[n].holds_pressure) continue;
      TimeSeries trace{headers[n].start, headers[n].interval, std::vector<double>(file.samples())};
      file.read_trace(n, format, trace.samples.data());
      live[n] = transform(std::move(trace), headers[n], model, options, &spectra[n * count]);
      if (!std::isfinite(std::abs(spectra[n * count])))
        throw InvalidArgument(sentence("its trace ", n + 1, " has a sample that is not finite"));
    }
  };
  require(count > 0, "shot gathers need the frequencies to transform them to");
  with_segy_file(comm, path, read_own_share);
  comm.sum(reinterpret_cast<double*>(spectra.data()), 2 * spectra.size());
  comm.sum(live.data(), live.size());
  const std::size_t dead = std::count(live.begin(), live.end(), 0.0);
  require(dead < live.size(), path + ": all its samples are zero");
  Gathers all = arranged(headers, live, spectra, options.frequencies);
  if (dead > 0) {
    all.warnings.push_back(
        sentence(path, ": ", dead, " of its ", live.size(),
                 " traces are left out, as they are zero or byte 29 marks them as no pressure"));
  }
  return all;
}

}  // namespace lytikos::io
