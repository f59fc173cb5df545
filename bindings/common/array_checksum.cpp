#include "bindings/common/array_checksum.hpp"

#include <algorithm>
#include <cstring>

namespace lytikos::bindings {
namespace {

struct ChecksumAxis {
  Index size;
  /// From one entry to the next, in bytes of memory and in bytes of the array in C order.
  Index step, place_step;
};

/// The terms of a sum may come in any order, so the entries are visited as they lie in memory.
template <class Word>
std::uint64_t sum_of_words(const char* data, Index place, const ChecksumAxis* axis,
                           const ChecksumAxis* last) {
  std::uint64_t sum = 0;
  if (axis != last) {
    for (Index i = 0; i < axis->size; ++i)
      sum +=
          sum_of_words<Word>(data + i * axis->step, place + i * axis->place_step, axis + 1, last);
    return sum;
  }
  for (Index i = 0; i < axis->size; ++i) {
    Word word = 0;
    std::memcpy(&word, data + i * axis->step, sizeof word);
    std::uint64_t bits =
        word + static_cast<std::uint64_t>(place + i * axis->place_step) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 32) * 0xBF58476D1CE4E5B9U;
    sum += bits ^ bits >> 29;
  }
  return sum;
}

}  // namespace

std::uint64_t checksum_of(const StridedBytes& array) {
  const Index word = array.entry_bytes % 8 == 0 ? 8 : array.entry_bytes % 4 == 0 ? 4 : 1;
  std::vector<ChecksumAxis> axes{{array.entry_bytes / word, word, word}};
  for (std::size_t k = array.shape.size(); k-- > 0;)
    axes.push_back({array.shape[k], array.steps[k], axes.back().place_step * axes.back().size});
  // The innermost loop is to be a long one with short steps.
  const auto cost = [](const ChecksumAxis& axis) {
    return std::pair(axis.size < 16, std::abs(axis.step));
  };
  std::sort(axes.begin(), axes.end(), [&](const ChecksumAxis& one, const ChecksumAxis& other) {
    return cost(one) > cost(other);
  });
  const auto sum = word == 8   ? sum_of_words<std::uint64_t>
                   : word == 4 ? sum_of_words<std::uint32_t>
                               : sum_of_words<std::uint8_t>;
  return sum(static_cast<const char*>(array.data), 0, &axes.front(), &axes.back());
}

}  // namespace lytikos::bindings
