// Arithmetic and comparisons. Approximate functions are exact here, and nothing is flushed to zero.
#include <cmath>

#include "tests/emulator/ptx/lanewise.hpp"
#include "tests/emulator/ptx/statement.hpp"

namespace lytikos::emulator {
namespace {

__extension__ using Signed128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

template <class T>
Action floating_action(const Statement& statement) {
  const std::string_view op = statement.opcode;
  if (op == "add") return lanewise([](T a, T b) { return a + b; });
  if (op == "sub") return lanewise([](T a, T b) { return a - b; });
  if (op == "mul") return lanewise([](T a, T b) { return a * b; });
  if (op == "div") return lanewise([](T a, T b) { return a / b; });
  if (op == "fma") return lanewise([](T a, T b, T c) { return std::fma(a, b, c); });
  if (op == "neg") return lanewise([](T a) { return -a; });
  if (op == "abs") return lanewise([](T a) { return std::fabs(a); });
  if (op == "min") return lanewise([](T a, T b) { return std::fmin(a, b); });
  if (op == "max") return lanewise([](T a, T b) { return std::fmax(a, b); });
  if (op == "rcp") return lanewise([](T a) { return 1 / a; });
  if (op == "sqrt") return lanewise([](T a) { return std::sqrt(a); });
  if (op == "rsqrt") return lanewise([](T a) { return 1 / std::sqrt(a); });
  if (op == "ex2") return lanewise([](T a) { return std::exp2(a); });
  if (op == "lg2") return lanewise([](T a) { return std::log2(a); });
  if (op == "copysign") return lanewise([](T sign, T a) { return std::copysign(a, sign); });
  if (op == "testp" && statement.has("finite"))
    return lanewise([](T a) { return std::isfinite(a); });
  return nullptr;
}

/// Signed integers wrap around, as the build asks of the compiler.
template <class T>
Action integer_action(const Statement& statement) {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using Widest = std::conditional_t<std::is_signed_v<T>, Signed128, Unsigned128>;
  static constexpr int bits = 8 * sizeof(T);
  static constexpr auto is_minus_one = [](T a) { return std::is_signed_v<T> && a == T(-1); };
  const std::string_view op = statement.opcode;
  if (op == "add") return lanewise([](T a, T b) { return T(a + b); });
  if (op == "sub") return lanewise([](T a, T b) { return T(a - b); });
  if (op == "neg") return lanewise([](T a) { return T(-a); });
  if (op == "abs") return lanewise([](T a) { return std::max(a, T(-a)); });
  if (op == "min") return lanewise([](T a, T b) { return a < b ? a : b; });
  if (op == "max") return lanewise([](T a, T b) { return a > b ? a : b; });
  // A GPU does not trap where a CPU would.
  if (op == "div")
    return lanewise([](T a, T b) { return T(b == 0 ? -1 : is_minus_one(b) ? -a : a / b); });
  if (op == "rem")
    return lanewise([](T a, T b) { return T(b == 0 ? -1 : is_minus_one(b) ? 0 : a % b); });
  if (statement.has("lo")) {
    if (op == "mul") return lanewise([](T a, T b) { return T(a * b); });
    if (op == "mad") return lanewise([](T a, T b, T c) { return T(a * b + c); });
  } else if (statement.has("hi")) {
    if (op == "mul") return lanewise([](T a, T b) { return T(Widest(a) * b >> bits); });
    if (op == "mad") return lanewise([](T a, T b, T c) { return T((Widest(a) * b >> bits) + c); });
  } else if (statement.has("wide")) {
    if (op == "mul") return lanewise([](T a, T b) { return Wide(a) * b; });
    if (op == "mad") return lanewise([](T a, T b, Wide c) { return Wide(a) * b + c; });
  }
  return nullptr;
}

enum Carry { reads_carry = 1, writes_carry = 2, subtracts = 4, multiplies = 8, takes_high = 16 };

/// The steps of arithmetic on long integers, which the trigonometric functions use.
template <class T>
void add_with_carry(Warp& warp, const Instruction& instruction, Mask active) {
  constexpr int bits = 8 * sizeof(T);
  const auto is = [&](Carry flag) { return (instruction.variant & flag) != 0; };
  for_each_lane(active, [&](int lane) {
    const auto source = [&](int n) -> Unsigned128 {
      return T(warp[instruction.operands[n]][lane]);
    };
    const Unsigned128 first =
        is(multiplies) ? T(source(1) * source(2) >> (is(takes_high) ? bits : 0)) : source(1);
    const Unsigned128 second =
        source(is(multiplies) ? 3 : 2) + (is(reads_carry) ? warp.carry >> lane & 1 : 0);
    const Unsigned128 sum = is(subtracts) ? first - second : first + second;
    warp[instruction.operands[0]][lane] = T(sum);
    if (is(writes_carry))
      warp.carry = (warp.carry & ~(Mask{1} << lane)) | Mask(sum >> bits & 1) << lane;
  });
}

Action carry_action(const Statement& statement, Instruction& instruction) {
  const std::string_view op = statement.opcode;
  if (statement.has("hi") && statement.type()[0] == 's') return nullptr;
  instruction.variant =
      (op.ends_with('c') ? reads_carry : 0) | (statement.has("cc") ? writes_carry : 0) |
      (op.starts_with("sub") ? subtracts : 0) | (op.starts_with("mad") ? multiplies : 0) |
      (statement.has("hi") ? takes_high : 0);
  return bytes_of_type(statement.type()) == 8 ? add_with_carry<std::uint64_t>
                                              : add_with_carry<std::uint32_t>;
}

/// The variant has a bit for each outcome that makes the comparison true: less, equal, greater and
/// unordered. The names are listed in the order of those sets.
Action comparison_action(const Statement& statement, Instruction& instruction) {
  const int any = statement.which(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  instruction.variant = 1 + (any >= 0 ? any : statement.which({"lo", "", "ls", "hi", "", "hs"}));
  if (statement.widths != std::vector{1, 1, 1}) return nullptr;
  return for_type(statement.type(), []<class T>(T) {
    return lanewise([](T a, T b, Variant outcomes) {
      const std::int64_t less = a<b, equal = a == b, greater = a> b;
      const std::int64_t unordered = 1 - less - equal - greater;
      return std::int64_t((less | equal << 1 | greater << 2 | unordered << 3) & outcomes.value) !=
             0;
    });
  });
}

}  // namespace

Action arithmetic_action(const Statement& statement, Instruction& instruction) {
  const std::string_view op = statement.opcode;
  if (statement.has("sat")) return nullptr;
  if (op == "setp") return comparison_action(statement, instruction);
  if (op == "addc" || op == "subc" || op == "madc" || statement.has("cc"))
    return carry_action(statement, instruction);
  return for_type(statement.type(), [&]<class T>(T) -> Action {
    if constexpr (std::is_floating_point_v<T>) return floating_action<T>(statement);
    else if constexpr (sizeof(T) > 1) return integer_action<T>(statement);
    else return nullptr;
  });
}

}  // namespace lytikos::emulator
