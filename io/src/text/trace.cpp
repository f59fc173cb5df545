#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <nlohmann/json.hpp>

#include <lytikos/io/trace.hpp>

namespace lytikos::io {
namespace {

using Event = nlohmann::ordered_json;

constexpr std::array track_names{"bulk", "urgent", "network", "idle"};

std::string naming_event(const char* kind, int rank, Index thread, const std::string& name) {
  return Event{
      {"ph", "M"}, {"name", kind}, {"pid", rank}, {"tid", thread}, {"args", {{"name", name}}}}
      .dump();
}

/// In whole nanoseconds, as Perfetto keeps them, so that spans that touch do not overlap there.
double microseconds(double seconds) { return std::round(1e9 * seconds) / 1e3; }

std::string events_of_rank(int rank, Timeline timeline, double start) {
  std::string events = naming_event("process_name", rank, 0, "rank " + std::to_string(rank));
  std::stable_sort(timeline.begin(), timeline.end(),
                   [](const Span& a, const Span& b) { return a.begin < b.begin; });
  // Perfetto drops a span that overlaps another of its thread, as messages do: it gets a further
  // thread.
  constexpr Index threads_per_track = 100;
  std::map<Index, double> busy_until;
  for (const Span& span : timeline) {
    const auto track = static_cast<Index>(span.track);
    Index thread = (track + 1) * threads_per_track;
    while (busy_until.count(thread) != 0 && busy_until[thread] > span.begin) ++thread;
    if (busy_until.insert_or_assign(thread, span.end).second) {
      events.append(",\n").append(naming_event("thread_name", rank, thread, track_names.at(track)));
    }
    const double begin = microseconds(span.begin - start), end = microseconds(span.end - start);
    const Event event{{"ph", "X"},
                      {"name", span.phase},
                      {"pid", rank},
                      {"tid", thread},
                      {"ts", begin},
                      {"dur", end - begin},
                      {"args", {{"step", span.step}}}};
    events.append(",\n").append(event.dump());
  }
  return events;
}

}  // namespace

void write_trace(const OutputFile& file, const Timeline& timeline, double start) {
  const Communicator& comm = file.comm();
  std::string events;
  for (const std::string& part : comm.gather(events_of_rank(comm.rank(), timeline, start), 0)) {
    events.append(events.empty() ? "" : ",\n").append(part);
  }
  file.write_text("{\"traceEvents\":[\n" + events + "\n]}\n");
}

}  // namespace lytikos::io
