#include "tests/emulator/ptx/instruction_set.hpp"

#include <cfenv>
#include <set>
#include <utility>

#include "tests/emulator/ptx/warp.hpp"

namespace lytikos::emulator {
namespace {

/// Any other modifier might change an instruction's meaning, so it makes the instruction unknown.
bool is_known(std::string_view modifier) {
  static const std::set<std::string_view> known{
      // State spaces, vectors, caching and memory order
      "global", "shared", "shared::cta", "local", "param", "param::entry", "param::func", "const",
      "to", "v2", "v4", "nc", "ca", "cg", "cs", "volatile", "relaxed", "acquire", "release",
      "acq_rel", "sc", "cta", "gpu", "gl", "sys",
      // Arithmetic and rounding
      "lo", "hi", "wide", "cc", "sat", "ftz", "approx", "full", "rn", "rz", "rm", "rp", "rni",
      "rzi", "rmi", "rpi", "finite", "shiftamt", "l", "r", "clamp", "wrap",
      // Comparisons
      "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu",
      "ls", "hs",
      // Atomic and collective operations
      "add", "exch", "cas", "min", "max", "inc", "and", "or", "xor", "sync", "aligned", "warp",
      "red", "popc", "up", "down", "bfly", "idx", "ballot", "all", "any"};
  return known.contains(modifier);
}

void act_in_rounding_mode(Warp& warp, const Instruction& instruction, Mask active) {
  std::fesetround(instruction.rounding_mode);
  instruction.rounded_action(warp, instruction, active);
  std::fesetround(FE_TONEAREST);
}

void trap(Warp& warp, const Instruction& instruction, Mask active) {
  warp.fault(instruction, std::countr_zero(active), "a trap");
}

}  // namespace

void stop_at_unknown(Warp& warp, const Instruction& instruction, Mask active) {
  warp.fault(instruction, std::countr_zero(active), "an unknown instruction");
}

void choose_action(const Statement& statement, Instruction& instruction) {
  if (statement.has("shared") || statement.has("shared::cta")) instruction.space = Space::shared;
  if (statement.has("local")) instruction.space = Space::local;

  Action action = statement.opcode == "trap" ? trap : nullptr;
  if (std::all_of(statement.modifiers.begin(), statement.modifiers.end(), is_known)) {
    for (const auto family :
         {memory_action, collective_action, conversion_action, bit_action, arithmetic_action}) {
      if (action == nullptr) action = family(statement, instruction);
    }
  }
  instruction.action = action != nullptr ? action : stop_at_unknown;

  const int rounding = statement.which({"rz", "rm", "rp"});
  if (rounding < 0) return;
  instruction.rounding_mode = std::array{FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[rounding];
  instruction.rounded_action = std::exchange(instruction.action, act_in_rounding_mode);
}

}  // namespace lytikos::emulator
