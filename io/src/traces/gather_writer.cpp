// SEG-Y is written as revision 1, big-endian, with IEEE floats. `.npy` has the shape (shots,
// receivers, samples).
#include <algorithm>
#include <cstring>

#include <lytikos/core/message.hpp>
#include <lytikos/io/array_writer.hpp>
#include <lytikos/io/gathers.hpp>
#include <lytikos/io/model_file.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/traces/trace_headers.hpp"

namespace lytikos::io {
namespace {

/// `byte` counts from 1.
void put_word(std::string& bytes, Index byte, int size, Index value) {
  for (int n = 0; n < size; ++n)
    bytes[byte - 1 + n] = static_cast<char>(value >> 8 * (size - 1 - n) & 0xFF);
}

Point centre_of_sources(const Shot& shot) {
  Point centre{};
  for (const PointSource& source : shot.sources) {
    for (int axis = 0; axis < 3; ++axis)
      centre[axis] += source.position[axis] / static_cast<double>(shot.sources.size());
  }
  return centre;
}

}  // namespace

GatherWriter::GatherWriter(OutputFile file, Survey survey, Index samples, double interval,
                           double precision)
    : file_(std::move(file)),
      survey_(std::move(survey)),
      samples_(samples),
      interval_(interval),
      is_segy_(model_format(file_.path()) == ModelFormat::segy) {
  if (!is_segy_) {
    for (std::size_t shot = 0; shot < survey_.shots.size(); ++shot) {
      require(
          survey_.data_size(shot) == survey_.data_size(0),
          file_.path() + ": .npy needs equally many receivers for each shot, and SEG-Y does not");
    }
    return;
  }
  const double microseconds = 1e6 * interval;
  require(samples <= INT16_MAX && microseconds > 0.5 && microseconds <= INT16_MAX &&
              std::abs(microseconds - std::round(microseconds)) < 1e-6,
          sentence(file_.path(),
                   ": SEG-Y holds up to 32767 samples, a whole number of up to 32767 microseconds "
                   "apart, and these are ",
                   samples, " samples ", interval, " s apart; .npy has no such limits"));
  double furthest = 0;
  for (const std::vector<Point>& points : {survey_.receivers, survey_.source_points()}) {
    for (const Point& p : points)
      furthest = std::max({furthest, std::abs(p[0]), std::abs(p[1]), std::abs(p[2])});
  }
  while (scale_ > 1 && furthest * scale_ >= INT32_MAX) scale_ /= 10;
  require(furthest < INT32_MAX / 2.0, file_.path() + ": the coordinates are too large for SEG-Y");
  require(0.5 / scale_ <= precision,
          sentence(file_.path(), ": SEG-Y would round the positions to ", 1.0 / scale_,
                   ", which is too coarse for this model; .npy has no such limit"));
}

std::string GatherWriter::file_header() const {
  if (!is_segy_) {
    return format_npy_preamble(npy_header_of<double>(
        {static_cast<Index>(survey_.shots.size()), survey_.data_size(0), samples_}, false));
  }
  std::string bytes;
  for (int line = 1; line <= 40; ++line) {
    const char* const text = line == 1    ? "Seismograms by Lytikos. Depth is minus the elevation."
                             : line == 39 ? "SEG Y REV1"
                             : line == 40 ? "END TEXTUAL HEADER"
                                          : "";
    bytes += sentence(line < 10 ? "C " : "C", line, " ", text);
    bytes.resize(std::size_t{80} * line, ' ');
  }
  bytes.resize(3600);
  put_word(bytes, 3217, 2, std::llround(1e6 * interval_));
  put_word(bytes, 3221, 2, samples_);
  put_word(bytes, 3225, 2, static_cast<int>(SegyFormat::ieee));
  put_word(bytes, 3501, 2, 0x100);  // the revision
  put_word(bytes, 3503, 2, 1);      // all traces are equally long
  return bytes;
}

std::string GatherWriter::trace_header(Index number, Index shot, Index n,
                                       const Point& receiver) const {
  namespace at = trace_byte;
  const Point source = centre_of_sources(survey_.shots[shot]);
  const auto scaled = [&](double coordinate) -> Index { return std::llround(coordinate * scale_); };
  std::string bytes(240, '\0');
  for (const auto& [byte, value] : std::initializer_list<std::pair<int, Index>>{
           {at::number, number + 1},
           {at::record, shot + 1},
           {at::channel, n + 1},
           {at::offset,
            std::llround(std::copysign(std::hypot(receiver[0] - source[0], receiver[1] - source[1]),
                                       receiver[0] - source[0]))},
           {at::receiver_elevation, scaled(-receiver[2])},
           {at::source_depth, scaled(source[2])},
           {at::source_x, scaled(source[0])},
           {at::source_y, scaled(source[1])},
           {at::receiver_x, scaled(receiver[0])},
           {at::receiver_y, scaled(receiver[1])}})
    put_word(bytes, byte, 4, value);
  for (const auto& [byte, value] :
       std::initializer_list<std::pair<int, Index>>{{at::kind, 1},
                                                    {at::elevation_scalar, -scale_},
                                                    {at::coordinate_scalar, -scale_},
                                                    {at::coordinate_unit, 1},
                                                    {at::samples, samples_},
                                                    {at::interval, std::llround(1e6 * interval_)}})
    put_word(bytes, byte, 2, value);
  return bytes;
}

void GatherWriter::write(const std::function<std::vector<double>(Index, Index)>& trace) const {
  const auto write_all = [&](const DiskFile& disk) {
    Index offset = 0, number = 0;
    const auto append = [&](const char* bytes, Index count) {
      disk.write(std::exchange(offset, offset + count), bytes, count);
    };
    const std::string header = file_header();
    append(header.data(), header.size());
    for (Index shot = 0; shot < static_cast<Index>(survey_.shots.size()); ++shot) {
      const std::vector<Index> receivers = survey_.receivers_of(shot);
      for (Index n = 0; n < static_cast<Index>(receivers.size()); ++n) {
        const std::vector<double> samples = trace(shot, n);
        require(static_cast<Index>(samples.size()) == samples_,
                "a trace has another number of samples");
        if (!is_segy_) {
          append(reinterpret_cast<const char*>(samples.data()), 8 * samples_);
          continue;
        }
        std::string bytes = trace_header(number++, shot, n, survey_.receivers[receivers[n]]);
        for (const double sample : samples) {
          const auto single = static_cast<float>(sample);
          std::uint32_t bits = 0;
          std::memcpy(&bits, &single, 4);
          bytes.resize(bytes.size() + 4);
          put_word(bytes, bytes.size() - 3, 4, bits);
        }
        append(bytes.data(), bytes.size());
      }
    }
    disk.sync();
  };
  file_.write([&](const std::string& temporary) {
    on_first_rank(file_.comm(),
                  [&] { write_all(DiskFile(temporary, file_.path(), DiskFile::Mode::emptied)); });
  });
}

}  // namespace lytikos::io
