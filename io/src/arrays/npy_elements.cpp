#include "io/src/arrays/npy_elements.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace lytikos::io {
namespace {

/// IEEE binary16: a sign, five bits of exponent and ten of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 == 0 ? size : -size;
  }
};

template <class Stored>
void widen(std::vector<char>& bytes, bool swapped, std::vector<double>& values) {
  values.resize(bytes.size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    char* const start = &bytes[i * sizeof(Stored)];
    if (swapped) std::reverse(start, start + sizeof(Stored));
    Stored stored{};
    std::memcpy(&stored, start, sizeof(Stored));
    values[i] = static_cast<double>(stored);
  }
}

using Widen = void (*)(std::vector<char>&, bool, std::vector<double>&);

template <class Byte, class Short, class Word, class Long>
Widen widen_by_size(Index bytes) {
  return bytes == 1   ? widen<Byte>
         : bytes == 2 ? widen<Short>
         : bytes == 4 ? widen<Word>
                      : widen<Long>;
}

Widen widen_for(const NpyHeader& header) {
  const Index bytes = header.element_bytes;
  switch (header.kind) {
  case 'c': return bytes == 8 ? widen<float> : widen<double>;
  case 'f': return bytes == 2 ? widen<Half> : bytes == 4 ? widen<float> : widen<double>;
  case 'i': return widen_by_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(bytes);
  default: return widen_by_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(bytes);
  }
}

}  // namespace

void widen_elements(const NpyHeader& header, std::vector<char>& bytes,
                    std::vector<double>& values) {
  widen_for(header)(bytes, header.swapped, values);
}

}  // namespace lytikos::io
