#include "io/src/models/segy_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <lytikos/core/message.hpp>

namespace lytikos::io {
namespace {

using HeaderWords = std::vector<std::int32_t>;

/// From the least.
HeaderWords distinct_among(HeaderWords numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

bool varies(const HeaderWords& numbers) {
  return std::adjacent_find(numbers.begin(), numbers.end(), std::not_equal_to<>()) != numbers.end();
}

/// Returns where the step between numbers first changes, or 0 if it never does.
std::size_t first_uneven(const HeaderWords& numbers) {
  for (std::size_t n = 2; n < numbers.size(); ++n) {
    if (Index{numbers[n]} - numbers[n - 1] != Index{numbers[1]} - numbers[0]) return n;
  }
  return 0;
}

[[noreturn]] void refuse_traces(const std::string& fault) {
  throw InvalidArgument(fault + "; with a stated shape, its traces are taken in their order");
}

void require_even_steps(const HeaderWords& lines, const std::string& kind) {
  if (const std::size_t n = first_uneven(lines)) {
    refuse_traces(sentence("the ", kind, "s are not evenly numbered: ", lines[n - 2], ", ",
                           lines[n - 1], ", ", lines[n], ", so traces are missing"));
  }
}

void require_same_depths(SegyFile& file) {
  const std::array<const char*, 3> faults{"start at different depths: the delay",
                                          "differ in their length: the number of samples",
                                          "differ in their sampling: the interval"};
  const std::vector<SegyFile::Field> fields{{109, 2}, {115, 2}, {117, 2}};
  const std::vector<HeaderWords> values = file.read_fields(fields);
  for (std::size_t n = 0; n < fields.size(); ++n) {
    HeaderWords given = distinct_among(values[n]);
    // Zero is a delay, but in the other two it means that the binary header holds.
    if (n > 0) given.erase(std::remove(given.begin(), given.end(), 0), given.end());
    if (given.size() < 2) continue;
    throw InvalidArgument(sentence("its traces ", faults[n], " at byte ", fields[n].byte,
                                   " reaches from ", given.front(), " to ", given.back(),
                                   "; resample them to the same depths"));
  }
}

/// Returns the length after which the numbers start again, as a cube's crosslines do, or 0.
std::size_t period_of(const HeaderWords& numbers) {
  const std::size_t period =
      std::find(numbers.begin() + 1, numbers.end(), numbers[0]) - numbers.begin();
  const bool repeats = period > 1 && period < numbers.size() && numbers.size() % period == 0 &&
                       std::equal(numbers.begin() + period, numbers.end(), numbers.begin());
  return repeats ? period : 0;
}

/// Writers put line numbers in many places. This looks at those where they are usual.
void refuse_cube_as_line(SegyFile& file) {
  const std::vector<SegyFile::Field> fields{{9},   {21},  {17},  {13},  {5},   {1},   {25}, {189},
                                            {193}, {197}, {221}, {225}, {181}, {185}, {73}, {77}};
  const std::vector<HeaderWords> values = file.read_fields(fields);
  for (std::size_t fast = 0; fast < fields.size(); ++fast) {
    const std::size_t period = period_of(values[fast]);
    if (period == 0) continue;
    const auto is_slow = [&](const HeaderWords& numbers) {
      return numbers[0] == numbers[period - 1] &&
             distinct_among(numbers).size() * period == numbers.size();
    };
    const std::size_t slow = std::find_if(values.begin(), values.end(), is_slow) - values.begin();
    const std::string bytes = slow == fields.size()
                                  ? "INLINE,CROSSLINE"
                                  : sentence(fields[slow].byte, ',', fields[fast].byte);
    throw InvalidArgument(sentence("it looks like a cube: the number at byte ", fields[fast].byte,
                                   " of its trace headers starts again every ", period,
                                   " traces; name the bytes of its line numbers, as by ",
                                   the_setting("line-bytes=" + bytes), ", or give ",
                                   the_setting("shape")));
  }
}

/// Where traces have no numbers, their positions may still show a gap or a new line.
void require_even_positions(SegyFile& file) {
  const std::vector<HeaderWords> places = file.read_fields({{181}, {185}});
  std::vector<double> steps;
  for (std::size_t n = 1; n < places[0].size(); ++n)
    steps.push_back(
        std::hypot(1.0 * places[0][n] - places[0][n - 1], 1.0 * places[1][n] - places[1][n - 1]));
  if (steps.empty()) return;
  const auto longest = std::max_element(steps.begin(), steps.end()) - steps.begin();
  const double jump = steps[longest];
  std::nth_element(steps.begin(), steps.begin() + steps.size() / 2, steps.end());
  const double usual = steps[steps.size() / 2];
  if (usual == 0 || jump <= 1.5 * usual + 1.5) return;  // positions are rounded to whole numbers
  refuse_traces(sentence("the position at bytes 181 and 185 jumps by ", jump, " after trace ",
                         longest + 1, ", where the usual step is ", usual,
                         ", so traces are missing or it is a cube"));
}

/// A line whose numbers only fall is sorted too, and keeps its direction.
void sort_line(const HeaderWords& numbers, const std::string& kind, std::vector<Index>& traces) {
  const HeaderWords distinct = distinct_among(numbers);
  if (distinct.size() < numbers.size())
    refuse_traces("it has several traces with one " + kind + " number");
  require_even_steps(distinct, kind);
  if (std::is_sorted(numbers.rbegin(), numbers.rend())) return;
  std::sort(traces.begin(), traces.end(),
            [&](Index one, Index other) { return numbers[one] < numbers[other]; });
}

/// Returns the number of inlines.
Index sort_cube(const HeaderWords& of_inline, const HeaderWords& of_crossline,
                std::vector<Index>& traces) {
  const HeaderWords inlines = distinct_among(of_inline), crosslines = distinct_among(of_crossline);
  const std::size_t ny = crosslines.size();
  require_even_steps(inlines, "inline");
  require_even_steps(crosslines, "crossline");
  const auto place = [&](Index trace) { return std::pair(of_inline[trace], of_crossline[trace]); };
  std::sort(traces.begin(), traces.end(),
            [&](Index one, Index other) { return place(one) < place(other); });
  const auto refuse = [](const char* fault, std::pair<int, int> at) {
    refuse_traces(sentence(fault, "inline ", at.first, " and crossline ", at.second));
  };
  for (std::size_t n = 0; n < std::max(traces.size(), inlines.size() * ny); ++n) {
    const bool exists = n < traces.size();
    if (exists && n > 0 && place(traces[n]) == place(traces[n - 1]))
      refuse("it has several traces at ", place(traces[n]));
    const std::pair wanted(inlines[n / ny], crosslines[n % ny]);
    if (!exists || place(traces[n]) != wanted) refuse("it has no trace at ", wanted);
  }
  return static_cast<Index>(inlines.size());
}

void sort_traces(SegyFile& file, const std::array<int, 2>& line_bytes, SegyColumns& columns) {
  const std::vector<HeaderWords> numbers =
      file.read_fields({{line_bytes[0]}, {line_bytes[1]}, {21}});
  const HeaderWords &of_inline = numbers[0], &of_crossline = numbers[1], &of_cdp = numbers[2];
  const auto are_distinct = [&](const HeaderWords& words) {
    return distinct_among(words).size() == words.size();
  };
  const bool crosses_both = varies(of_inline) && varies(of_crossline);
  if (crosses_both && !are_distinct(of_inline) && !are_distinct(of_crossline)) {
    columns.inlines = sort_cube(of_inline, of_crossline, columns.traces);
    return;
  }
  refuse_cube_as_line(file);
  if (!crosses_both && varies(of_crossline)) sort_line(of_crossline, "crossline", columns.traces);
  else if (!crosses_both && varies(of_inline)) sort_line(of_inline, "inline", columns.traces);
  else if (!crosses_both && varies(of_cdp)) sort_line(of_cdp, "CDP", columns.traces);
  if (std::is_sorted(columns.traces.begin(), columns.traces.end())) require_even_positions(file);
}

struct SampleRange {
  double least = HUGE_VAL, most = -HUGE_VAL;

  bool lies_within(double low, double high) const { return least >= low && most <= high; }
};

/// Of up to 64 traces that are spread over the file.
SampleRange range_of_samples(SegyFile& file, SegyFormat format) {
  SampleRange range;
  std::vector<double> values(file.samples());
  for (Index trace = 0; trace < file.traces(); trace += 1 + file.traces() / 64) {
    file.read_trace(trace, format, values.data());
    for (const double value : values)
      range = {std::fmin(range.least, value), std::fmax(range.most, value)};
  }
  return range;
}

}  // namespace

SegyColumns arrange_traces(SegyFile& file, const StatedLayout& stated) {
  require_same_depths(file);
  SegyColumns in_order{0, std::vector<Index>(file.traces())};
  std::iota(in_order.traces.begin(), in_order.traces.end(), 0);
  SegyColumns sorted = in_order;
  try {
    sort_traces(file, stated.line_bytes, sorted);
  } catch (const InvalidArgument&) {
    if (stated.shape.empty()) throw;
    return in_order;
  }
  return sorted;
}

/// As IBM floats, the IEEE floats 1,500 and 1.5 are 48,000 and 0.047, and 2,050 is 512. As an IEEE
/// float, the IBM float 1,500 is 222. No speed, index or density is as the first two in any usual
/// unit.
SegyFormat format_of_samples(SegyFile& file, const StatedLayout& stated) {
  if (stated.ibm_floats) return *stated.ibm_floats ? SegyFormat::ibm : SegyFormat::ieee;
  const bool says_ibm = file.format() == SegyFormat::ibm;
  if (!says_ibm && file.format() != SegyFormat::ieee) return file.format();
  const SampleRange ibm = range_of_samples(file, SegyFormat::ibm),
                    ieee = range_of_samples(file, SegyFormat::ieee);
  // IEEE speeds on both sides of 512 turn into IBM floats that are both too slow and too fast.
  const bool is_too_fast =
      ibm.most > 30000 || (stated.holds_speeds && ibm.most > 10000 && ibm.least < 300);
  // A whole model of IBM floats that start with two zeros lies within 1% of 2,060 as IEEE floats.
  const bool is_usual_model = ibm.lies_within(1400, 8000) && ibm.least < ibm.most;
  const bool looks_ieee = (is_too_fast && ieee.lies_within(100, 30000)) ||
                          (ibm.least < 0.1 && ieee.lies_within(0.1, 8)) ||
                          (!is_usual_model && ieee.lies_within(2048, 2304));
  const bool looks_ibm = stated.holds_speeds && ibm.lies_within(1400, 8000) &&
                         ieee.lies_within(200, 700) && !ieee.lies_within(290, 400);
  if (says_ibm ? !looks_ieee : !looks_ibm) return file.format();
  const SampleRange &as_said = says_ibm ? ibm : ieee, &otherwise = says_ibm ? ieee : ibm;
  throw InvalidArgument(sentence(
      "its header says ", says_ibm ? "IBM" : "IEEE", " floats, which gives values from ",
      as_said.least, " to ", as_said.most, ", but they are likely ", says_ibm ? "IEEE" : "IBM",
      " floats from ", otherwise.least, " to ", otherwise.most, "; state which by ",
      the_setting("segy-format=ieee"), " or ", the_setting("segy-format=ibm")));
}

}  // namespace lytikos::io
