// Raw floats say nothing of themselves, so what the user states is held against the file.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/src/models/formats.hpp"

namespace lytikos::io {
namespace {

constexpr Index float_bytes = 4, samples_taken = 1021;

float float_at(std::istream& file, Index element, bool swapped) {
  std::array<char, float_bytes> bytes{};
  file.seekg(element * float_bytes).read(bytes.data(), float_bytes);
  if (swapped) std::reverse(bytes.begin(), bytes.end());
  float value = 0;
  std::memcpy(&value, bytes.data(), float_bytes);
  return value;
}

/// Spread over `count` elements without a period that a grid would share.
Index sample_place(Index sample, Index count) {
  return static_cast<Index>(std::fmod(0.6180339887498949 * sample, 1) * count);
}

void check_size(const std::string& path, const NpyHeader& header, double bytes) {
  const double wanted = header.data_bytes(), extra = bytes - wanted;
  if (extra == 0) return;
  std::string cause;
  if (bytes == 2 * wanted) cause = "; it may hold float64, or complex numbers";
  for (const Index records : {Index{1}, header.shape.front(), header.shape.back()}) {
    if (extra == 8.0 * records)
      cause = "; it may have Fortran's record markers, which access='stream' leaves out";
  }
  throw InvalidArgument(path + ": float32 of the shape " + header.shape_text() + " take " +
                        std::to_string(std::llround(std::min(wanted, 1e18))) +
                        " bytes, and the file has " + std::to_string(std::llround(bytes)) + cause);
}

/// No speed, index, density or Q lies outside these bounds in any usual units.
Index count_absurd(std::istream& file, Index count, bool swapped) {
  Index absurd = 0;
  for (Index sample = 0; sample < samples_taken; ++sample) {
    const float value = float_at(file, sample_place(sample, count), swapped);
    absurd += value != 0 && value != HUGE_VALF && !(value > 1e-9 && value < 1e12);
  }
  return absurd;
}

}  // namespace

NpyHeader raw_header(std::istream& file, const std::string& path, const StatedLayout& stated) {
  NpyHeader header{'f', float_bytes,
                   stated.big_endian == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__),
                   stated.fortran_order, stated.shape};
  require(*std::min_element(stated.shape.begin(), stated.shape.end()) > 0,
          path + ": the stated shape has no nodes");
  const Index bytes = file.seekg(0, std::ios::end).tellg(), count = bytes / float_bytes;
  check_size(path, header, static_cast<double>(bytes));
  const Index absurd = count_absurd(file, count, header.swapped);
  require(absurd <= 10 * count_absurd(file, count, !header.swapped) + samples_taken / 10,
          path + ": its numbers make sense only in " + (stated.big_endian ? "little" : "big") +
              "-endian byte order");
  require(absurd < samples_taken, path + ": as float32, none of its numbers could be in a model");
  return header;
}

std::string warning_of_order(std::istream& file, const std::string& path, const NpyHeader& header) {
  const auto count = static_cast<Index>(header.data_bytes() / float_bytes);
  const auto roughness = [&](Index lag) {
    double sum = 0;
    for (Index sample = 0; sample < samples_taken && lag < count; ++sample) {
      const Index at = sample_place(sample, count - lag);
      sum +=
          std::abs(float_at(file, at, header.swapped) - float_at(file, at + lag, header.swapped));
    }
    return sum;
  };
  // Rows that are cut at the wrong length differ from their neighbours as much as from any others.
  const Index first = header.shape.front(), last = header.shape.back();
  const double as_stated = roughness(header.fortran_order ? first : last),
               otherwise = roughness(header.fortran_order ? last : first);
  if (!(as_stated > 4 * otherwise && as_stated > 0.3 * roughness(sample_place(1, count))))
    return {};
  return path + " is far smoother if " + (header.fortran_order ? "z" : "x") +
         " varies fastest, so its order or its shape may be stated wrongly";
}

}  // namespace lytikos::io
