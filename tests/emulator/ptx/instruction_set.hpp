// Which instructions the emulator knows, apart from branches and calls.
#pragma once

#include "tests/emulator/ptx/statement.hpp"

namespace lytikos::emulator {

/// Completes an instruction that has its operands.
void choose_action(const Statement& statement, Instruction& instruction);

/// The action of every instruction that is not known.
void stop_at_unknown(Warp& warp, const Instruction& instruction, Mask active);

}  // namespace lytikos::emulator
