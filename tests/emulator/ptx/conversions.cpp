// Conversions between types, and between a state space's addresses and generic ones.
#include <cmath>
#include <limits>

#include "tests/emulator/ptx/lanewise.hpp"
#include "tests/emulator/ptx/statement.hpp"

namespace lytikos::emulator {
namespace {

enum ToInteger { not_rounded = -1, nearest, toward_zero, down, up };

template <class T>
T rounded(T a, int direction) {
  switch (direction) {
  case nearest: return std::nearbyint(a);
  case toward_zero: return std::trunc(a);
  case down: return std::floor(a);
  case up: return std::ceil(a);
  default: return a;
  }
}

template <class To, class From>
Action conversion(bool saturates) {
  if constexpr (std::is_integral_v<From>) {
    return saturates ? nullptr : lanewise([](From a) { return static_cast<To>(a); });
  } else if constexpr (std::is_integral_v<To>) {
    return lanewise([](From a, Variant direction) {
      using Limits = std::numeric_limits<To>;
      a = rounded(a, direction.value);
      if (std::isnan(a)) return To(0);
      return a <= From(Limits::min())   ? Limits::min()
             : a >= From(Limits::max()) ? Limits::max()
                                        : To(a);
    });
  } else {
    if (saturates) return lanewise([](From a) { return To(a > 0 ? std::min(a, From(1)) : 0); });
    return lanewise([](From a, Variant direction) { return To(rounded(a, direction.value)); });
  }
}

template <Space space>
Action address_action(const Statement& statement) {
  if (statement.opcode == "isspacep")
    return lanewise([](Address a) { return space_of(a) == space; });
  if (space == Space::generic) return lanewise([](Address a) { return a; });
  if (statement.has("to")) return lanewise([](std::uint32_t offset) { return offset; });
  return lanewise([](std::uint32_t offset) { return window_of(space) | offset; });
}

}  // namespace

Action conversion_action(const Statement& statement, Instruction& instruction) {
  if (statement.opcode == "cvta" || statement.opcode == "isspacep") {
    if (instruction.space == Space::shared) return address_action<Space::shared>(statement);
    if (instruction.space == Space::local) return address_action<Space::local>(statement);
    return address_action<Space::generic>(statement);
  }
  if (statement.opcode != "cvt") return nullptr;
  instruction.variant = statement.which({"rni", "rzi", "rmi", "rpi"});
  return for_type(statement.types[0], [&]<class To>(To) {
    return for_type(statement.type(),
                    [&]<class From>(From) { return conversion<To, From>(statement.has("sat")); });
  });
}

}  // namespace lytikos::emulator
