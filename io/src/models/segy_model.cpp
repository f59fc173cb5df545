// A trace is a column of the model, and its samples go down along z.
#include <algorithm>
#include <cstring>
#include <numeric>

#include <segyio/segy.h>

#include "io/src/disk_file.hpp"
#include "io/src/input_file.hpp"
#include "io/src/models/formats.hpp"

namespace lytikos::io {
namespace {

/// The distinct numbers, from the least.
std::vector<int> lines_among(std::vector<int> numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

void require_even_steps(const std::vector<int>& lines, const std::string& kind) {
  for (std::size_t n = 2; n < lines.size(); ++n) {
    if (Index{lines[n]} - lines[n - 1] == Index{lines[1]} - lines[0]) continue;
    throw InvalidArgument("the " + kind +
                          "s are not evenly numbered: " + std::to_string(lines[n - 2]) + ", " +
                          std::to_string(lines[n - 1]) + ", " + std::to_string(lines[n]));
  }
}

template <class Sample>
void widen_trace(const std::vector<char>& bytes, double* to) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Sample)) {
    Sample sample{};
    std::memcpy(&sample, &bytes[at], sizeof(Sample));
    *to++ = sample;
  }
}

class SegyModel final : public ModelFile {
 public:
  SegyModel(const Communicator& comm, std::string path, const std::vector<Index>& stated)
      : path_(std::move(path)) {
    comm.collectively([&] {
      std::ifstream readable;
      open_input(readable, path_);
      naming_the_file([&] { read_binary_header(); });
    });
    comm.require_same("the file " + path_, traces_.size(), samples_);
    Index lines = 0;
    on_first_rank(comm, [&] {
      naming_the_file([&] { lines = stated.empty() ? sort_by_lines() : sort_if_numbered(); });
    });
    comm.broadcast(&lines, sizeof lines, 0);
    comm.broadcast(traces_.data(), static_cast<Index>(traces_.size() * sizeof(int)), 0);
    const auto count = static_cast<Index>(traces_.size());
    shape_ = lines > 0 ? std::vector<Index>{lines, count / lines, samples_}
                       : std::vector<Index>{count, samples_};
    if (stated.empty()) return;
    require(stated.back() == samples_ &&
                1.0 * stated[0] * (stated.size() == 3 ? stated[1] : 1) == count,
            path_ + ": it has " + std::to_string(count) + " traces of " + std::to_string(samples_) +
                " samples, which is not the stated shape");
    require(lines == 0 || stated == shape_,
            path_ + ": its line numbers make " + std::to_string(lines) + " inlines of " +
                std::to_string(shape_[1]) + " traces, which is not the stated shape");
    shape_ = stated;
  }

  const std::vector<Index>& shape() const override { return shape_; }

  ModelArray read(Range planes) override {
    const Index ny = shape_.size() == 3 ? shape_[1] : 1;
    ModelArray array{std::vector<double>(planes.size() * ny * samples_)};
    std::vector<char> bytes(trace_bytes_);
    for (Index column = 0; column < planes.size() * ny; ++column) {
      if (segy_readtrace(file_.get(), traces_[planes.begin * ny + column], bytes.data(),
                         first_trace_, trace_bytes_) != SEGY_OK) {
        throw InvalidArgument(path_ + ": the file can no longer be read to its end");
      }
      segy_to_native(format_, samples_, bytes.data());
      double* const to = &array.reals[column * samples_];
      switch (format_) {
      case SEGY_SIGNED_INTEGER_4_BYTE: widen_trace<std::int32_t>(bytes, to); break;
      case SEGY_SIGNED_SHORT_2_BYTE: widen_trace<std::int16_t>(bytes, to); break;
      case SEGY_SIGNED_CHAR_1_BYTE: widen_trace<std::int8_t>(bytes, to); break;
      default: widen_trace<float>(bytes, to);
      }
    }
    return array;
  }

 private:
  template <class Work>
  void naming_the_file(const Work& work) const {
    try {
      work();
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(path_ + ": " + error.what());
    }
  }

  void read_binary_header() {
    file_.reset(segy_open(path_.c_str(), "rb"));
    std::array<char, SEGY_BINARY_HEADER_SIZE> header{};
    require(file_ && segy_binheader(file_.get(), header.data()) == SEGY_OK,
            "it is too short for the headers of SEG-Y");
    // A format code is small, which tells the byte order.
    const int code = segy_format(header.data());
    const bool little_endian = code % 256 == 0;
    format_ = little_endian ? code / 256 : code;
    const std::array known{1, 2, 3, 5, 8};
    require(std::count(known.begin(), known.end(), format_) == 1,
            "its SEG-Y format code is " + std::to_string(format_) +
                ", and those that can be read are 1, 2, 3, 5 and 8");
    segy_set_format(file_.get(), format_ | (little_endian ? SEGY_LSB : SEGY_MSB));
    segy_binheader(file_.get(), header.data());
    samples_ = static_cast<std::uint16_t>(segy_samples(header.data()));
    require(samples_ > 0, "its binary header gives no number of samples");
    first_trace_ = segy_trace0(header.data());
    trace_bytes_ = segy_trsize(format_, samples_);
    int count = 0;
    require(first_trace_ >= 3600 &&
                segy_traces(file_.get(), &count, first_trace_, trace_bytes_) == SEGY_OK &&
                count > 0,
            "it is cut short, or its traces do not all have the " + std::to_string(samples_) +
                " samples that its header gives");
    traces_.resize(count);
    std::iota(traces_.begin(), traces_.end(), 0);
  }

  std::vector<int> header_words(int field) const {
    std::vector<int> words(traces_.size());
    require(segy_field_forall(file_.get(), field, 0, static_cast<int>(words.size()), 1,
                              words.data(), first_trace_, trace_bytes_) == SEGY_OK,
            "its trace headers cannot be read");
    return words;
  }

  /// Returns the number of inlines, or 0 if the traces make one line and keep their order.
  Index sort_by_lines() {
    const std::vector<int> of_inline = header_words(SEGY_TR_INLINE),
                           of_crossline = header_words(SEGY_TR_CROSSLINE);
    const std::vector<int> inlines = lines_among(of_inline), crosslines = lines_among(of_crossline);
    const std::size_t ny = crosslines.size();
    if (std::min(inlines.size(), ny) == 1 || std::max(inlines.size(), ny) == traces_.size())
      return 0;
    require_even_steps(inlines, "inline");
    require_even_steps(crosslines, "crossline");
    const auto place = [&](int trace) { return std::pair(of_inline[trace], of_crossline[trace]); };
    std::sort(traces_.begin(), traces_.end(),
              [&](int one, int other) { return place(one) < place(other); });
    const auto refuse = [](const char* fault, std::pair<int, int> at) {
      throw InvalidArgument(fault + ("inline " + std::to_string(at.first)) + " and crossline " +
                            std::to_string(at.second) +
                            "; with a stated shape, its traces are taken in their order");
    };
    for (std::size_t n = 0; n < std::max(traces_.size(), inlines.size() * ny); ++n) {
      const bool exists = n < traces_.size();
      if (exists && n > 0 && place(traces_[n]) == place(traces_[n - 1]))
        refuse("it has several traces at ", place(traces_[n]));
      const std::pair wanted(inlines[n / ny], crosslines[n % ny]);
      if (!exists || place(traces_[n]) != wanted) refuse("it has no trace at ", wanted);
    }
    return static_cast<Index>(inlines.size());
  }

  Index sort_if_numbered() {
    try {
      return sort_by_lines();
    } catch (const InvalidArgument&) {
      std::iota(traces_.begin(), traces_.end(), 0);
      return 0;
    }
  }

  std::string path_;
  std::unique_ptr<segy_file, int (*)(segy_file*)> file_{nullptr, segy_close};
  int format_ = 0, samples_ = 0, trace_bytes_ = 0;
  long first_trace_ = 0;
  /// For each column in C order, its number in the file.
  std::vector<int> traces_;
  std::vector<Index> shape_;
};

}  // namespace

std::unique_ptr<ModelFile> open_segy(const Communicator& comm, const std::string& path,
                                     const std::vector<Index>& shape) {
  return std::make_unique<SegyModel>(comm, path, shape);
}

}  // namespace lytikos::io
