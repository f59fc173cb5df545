#include "io/src/models/segy_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include <lytikos/core/error.hpp>
#include <lytikos/core/message.hpp>

namespace lytikos::io {
namespace {

constexpr Index text_bytes = 3200, file_header_bytes = 3600, trace_header_bytes = 240;

/// Zero for a code that cannot be read.
int sample_bytes(SegyFormat format) {
  switch (format) {
  case SegyFormat::int8:
  case SegyFormat::uint8: return 1;
  case SegyFormat::int16:
  case SegyFormat::uint16: return 2;
  case SegyFormat::ibm:
  case SegyFormat::int32:
  case SegyFormat::ieee:
  case SegyFormat::uint32: return 4;
  case SegyFormat::ieee64: return 8;
  }
  return 0;
}

/// A sign, seven bits of a power of 16, and a fraction of 24 bits that may start with zeros.
double ibm_float(std::uint64_t bits) {
  const double size = std::ldexp(static_cast<double>(bits & 0xFFFFFF),
                                 4 * (static_cast<int>(bits >> 24 & 127) - 64) - 24);
  return bits >> 31 == 0 ? size : -size;
}

template <class Float, class Bits>
double ieee_float(Bits bits) {
  Float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

/// Whether a text header holds the stanza ((SEG: EndText)), in ASCII or EBCDIC and in any case.
bool ends_the_text(const std::vector<unsigned char>& page) {
  const auto holds = [&](std::string_view word, int case_bit) {
    const auto matches = [&](unsigned char byte, unsigned char letter) {
      return (byte | case_bit) == (letter | case_bit);
    };
    return std::search(page.begin(), page.end(), word.begin(), word.end(), matches) != page.end();
  };
  return holds("EndText))", 0x20) || holds("\xC5\x95\x84\xE3\x85\xA7\xA3\x5D\x5D", 0x40);
}

}  // namespace

SegyFile::SegyFile(std::istream& file) : file_(file) {
  const Index file_bytes = file.seekg(0, std::ios::end).tellg();
  require(file_bytes >= file_header_bytes, "it is too short for the headers of SEG-Y");
  read_bytes(0, file_header_bytes);
  const auto field = [&](int byte, int size) { return unsigned_at(byte - 1, size); };
  // A format code is small, which tells the byte order.
  is_little_endian_ = field(3225, 2) % 256 == 0;
  format_ = static_cast<SegyFormat>(field(3225, 2));
  require(sample_bytes(format_) > 0,
          sentence("its SEG-Y format code is ", field(3225, 2),
                   ", and those that can be read are 1, 2, 3, 5, 6, 8, 10, 11 and 16"));
  samples_ = static_cast<Index>(field(3221, 2));
  interval_ = static_cast<Index>(field(3217, 2));
  const Index texts = signed_at(3504, 2);

  // Before revision 2 these bytes were free for any use. Some writers swap the revision's two
  // bytes.
  std::uint64_t stated_start = 0, stated_traces = 0;
  Index trailers = 0;
  if (std::max(field(3501, 1), field(3502, 1)) == 2) {
    const bool is_later = std::min(field(3501, 1), field(3502, 1)) > 0;  // 2.1 halves this field
    header_bytes_ *= 1 + static_cast<Index>(field(3507, is_later ? 2 : 4));
    if (field(3269, 4) > 0) samples_ = static_cast<Index>(field(3269, 4));
    stated_traces = field(3513, 8);
    stated_start = field(3521, 8);
    trailers = signed_at(3528, 4);
  }
  require(samples_ > 0, "its binary header gives no number of samples");
  first_trace_ = stated_start > 0
                     ? static_cast<Index>(smaller<std::uint64_t>(stated_start, file_bytes))
                     : skip_text(texts, file_bytes);
  trace_bytes_ = header_bytes_ + samples_ * sample_bytes(format_);
  const Index room = file_bytes - first_trace_ - text_bytes * larger<Index>(trailers, 0);
  traces_ = room / trace_bytes_;
  const bool has_stated_traces =
      stated_traces > 0 && traces_ > 0 && stated_traces <= static_cast<std::uint64_t>(traces_);
  if (trailers < 0 && has_stated_traces) traces_ = static_cast<Index>(stated_traces);
  require(first_trace_ >= file_header_bytes && traces_ > 0 &&
              (stated_traces == 0 || has_stated_traces) &&
              (room % trace_bytes_ == 0 || (trailers < 0 && has_stated_traces)),
          sentence("it is cut short, or its traces do not all have the ", samples_, " samples",
                   header_bytes_ > trace_header_bytes
                       ? sentence(" and ", header_bytes_ / trace_header_bytes, " headers")
                       : "",
                   " that its header gives"));
}

Index SegyFile::skip_text(Index count, Index file_bytes) {
  if (count >= 0) return file_header_bytes + count * text_bytes;
  for (Index page = file_header_bytes; page + text_bytes <= file_bytes; page += text_bytes) {
    read_bytes(page, text_bytes);
    if (ends_the_text(bytes_)) return page + text_bytes;
  }
  throw InvalidArgument(
      "its header gives no count of further text headers, and none of them has the stanza ((SEG: "
      "EndText))");
}

std::vector<std::vector<std::int32_t>> SegyFile::read_fields(const std::vector<Field>& fields) {
  for (const Field& field : fields)
    require(field.byte >= 1 && field.byte + field.size - 1 <= trace_header_bytes,
            sentence("a trace's header has no number at byte ", field.byte));
  std::vector<std::vector<std::int32_t>> values(fields.size());
  for (Index trace = 0; trace < traces_; ++trace) {
    read_bytes(first_trace_ + trace * trace_bytes_, trace_header_bytes);
    for (std::size_t n = 0; n < fields.size(); ++n)
      values[n].push_back(signed_at(fields[n].byte - 1, fields[n].size));
  }
  return values;
}

void SegyFile::read_trace(Index trace, SegyFormat format, double* values) {
  const int size = sample_bytes(format);
  require(size == sample_bytes(format_),
          sentence("its format code is ", static_cast<int>(format_),
                   ", whose samples have not the length of the stated format's"));
  read_bytes(first_trace_ + trace * trace_bytes_ + header_bytes_, samples_ * size);
  for (Index k = 0; k < samples_; ++k) {
    const std::uint64_t bits = unsigned_at(k * size, size);
    switch (format) {
    case SegyFormat::ibm: values[k] = ibm_float(bits); break;
    case SegyFormat::ieee: values[k] = ieee_float<float>(static_cast<std::uint32_t>(bits)); break;
    case SegyFormat::ieee64: values[k] = ieee_float<double>(bits); break;
    case SegyFormat::int8:
    case SegyFormat::int16:
    case SegyFormat::int32: values[k] = signed_at(k * size, size); break;
    default: values[k] = static_cast<double>(bits);
    }
  }
}

void SegyFile::read_bytes(Index offset, Index count) {
  bytes_.resize(count);
  if (!file_.seekg(offset).read(reinterpret_cast<char*>(bytes_.data()), count))
    throw InvalidArgument("the file can no longer be read to its end");
}

std::uint64_t SegyFile::unsigned_at(Index at, int size) const {
  std::uint64_t value = 0;
  for (int k = 0; k < size; ++k)
    value = value << 8 | bytes_[at + (is_little_endian_ ? size - 1 - k : k)];
  return value;
}

std::int32_t SegyFile::signed_at(Index at, int size) const {
  const auto value = static_cast<Index>(unsigned_at(at, size)), half = Index{1} << (8 * size - 1);
  return static_cast<std::int32_t>(value < half ? value : value - 2 * half);
}

}  // namespace lytikos::io
