// Moves, logic, shifts and bit fields.
#include "tests/emulator/ptx/lanewise.hpp"
#include "tests/emulator/ptx/statement.hpp"

namespace lytikos::emulator {
namespace {

using Word = std::uint32_t;
using Bits = std::uint64_t;

Bits low_bits(Word count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }
Bits joined(Word low, Word high) { return Bits{high} << 32 | low; }

/// The variant is the number of parts, as in `mov.b64 %rd1, {%r1, %r2}`.
template <int bits>
void pack(Warp& warp, const Instruction& instruction, Mask active) {
  const int parts = instruction.variant, width = bits / parts;
  for_each_lane(active, [&](int lane) {
    Bits whole = 0;
    for (int n = 0; n < parts; ++n)
      whole |= (warp[instruction.operands[n + 1]][lane] & low_bits(width)) << n * width;
    warp[instruction.operands[0]][lane] = whole;
  });
}

template <int bits>
void unpack(Warp& warp, const Instruction& instruction, Mask active) {
  const int parts = instruction.variant, width = bits / parts;
  for_each_lane(active, [&](int lane) {
    const Bits whole = warp[instruction.operands[parts]][lane];
    for (int n = 0; n < parts; ++n) warp[instruction.operands[n]][lane] = whole >> n * width;
  });
}

Action move_action(const Statement& statement, Instruction& instruction) {
  const int results = statement.widths[0], sources = statement.widths[1];
  instruction.variant = std::max(results, sources);
  if (instruction.variant == 1) return lanewise([](Bits a) { return a; });
  if (statement.type() == "b64") return results == 1 ? pack<64> : unpack<64>;
  if (statement.type() == "b32") return results == 1 ? pack<32> : unpack<32>;
  return nullptr;
}

/// Each four bits of the selector choose a byte, and whether to spread its sign.
Word permute_bytes(Word low, Word high, Word selector) {
  Word result = 0;
  for (int n = 0; n < 4; ++n, selector >>= 4) {
    const auto byte = static_cast<std::int8_t>(joined(low, high) >> 8 * (selector & 7));
    result |= Word{static_cast<std::uint8_t>((selector & 8) != 0 ? byte >> 7 : byte)} << 8 * n;
  }
  return result;
}

Action funnel_shift_action(const Statement& statement, Instruction& instruction) {
  instruction.variant = statement.has("clamp");
  static constexpr auto distance = [](Word count, Variant clamps) {
    return clamps.value != 0 ? std::min(count, Word{32}) : count & 31;
  };
  if (statement.has("l")) {
    return lanewise([](Word low, Word high, Word count, Variant clamps) {
      return joined(low, high) << distance(count, clamps) >> 32;
    });
  }
  return lanewise([](Word low, Word high, Word count, Variant clamps) {
    return joined(low, high) >> distance(count, clamps);
  });
}

template <class T>
Action typed_action(const Statement& statement) {
  using Unsigned = std::make_unsigned_t<T>;
  static constexpr Word bits = 8 * sizeof(T);
  static constexpr auto shifted_right = [](T a, Word count) {
    return T(count < bits ? a >> count : std::is_signed_v<T> ? a >> (bits - 1) : 0);
  };
  const std::string_view op = statement.opcode;
  if (op == "shr") return lanewise(shifted_right);
  if (op == "shl") return lanewise([](Unsigned a, Word n) { return T(n < bits ? a << n : 0); });
  if (op == "popc") return lanewise([](Unsigned a) { return std::popcount(a); });
  if (op == "clz") return lanewise([](Unsigned a) { return std::countl_zero(a); });
  if (op == "brev") {
    return lanewise([](Unsigned a) {
      Bits reversed = 0;
      for (Word n = 0; n < bits; ++n) reversed = reversed << 1 | (a >> n & 1);
      return reversed;
    });
  }
  if (op == "bfind" && std::is_unsigned_v<T>) {
    if (statement.has("shiftamt"))
      return lanewise([](Unsigned a) { return a == 0 ? -1 : std::countl_zero(a); });
    return lanewise([](Unsigned a) { return int(bits) - 1 - std::countl_zero(a); });
  }
  if (op == "bfe") {
    return lanewise([](T a, std::uint8_t first, std::uint8_t length) {
      const Word end = std::min<Word>(first + length, bits);
      return length == 0 ? T(0) : shifted_right(T(Unsigned(a) << (bits - end)), bits - end + first);
    });
  }
  return nullptr;
}

}  // namespace

Action bit_action(const Statement& statement, Instruction& instruction) {
  const std::string_view op = statement.opcode;
  if (op == "mov") return move_action(statement, instruction);
  // A predicate is the lowest bit of its register.
  if (op == "selp") return lanewise([](Bits a, Bits b, Bits p) { return (p & 1) != 0 ? a : b; });
  if (op == "and") return lanewise([](Bits a, Bits b) { return a & b; });
  if (op == "or") return lanewise([](Bits a, Bits b) { return a | b; });
  if (op == "xor") return lanewise([](Bits a, Bits b) { return a ^ b; });
  if (op == "not") return lanewise([](Bits a) { return ~a; });
  if (op == "shf") return funnel_shift_action(statement, instruction);
  if (op == "prmt" && statement.modifiers.empty())
    return lanewise([](Word a, Word b, Word selector) { return permute_bytes(a, b, selector); });
  if (op == "bfi") {
    return lanewise([](Bits field, Bits into, std::uint8_t first, std::uint8_t length) {
      return first >= 64
                 ? into
                 : (into & ~(low_bits(length) << first)) | (field & low_bits(length)) << first;
    });
  }
  return for_type(statement.type(), [&]<class T>(T) -> Action {
    if constexpr (std::is_integral_v<T> && sizeof(T) > 1) return typed_action<T>(statement);
    else return nullptr;
  });
}

}  // namespace lytikos::emulator
