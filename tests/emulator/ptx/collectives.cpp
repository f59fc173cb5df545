// Instructions in which threads meet: shuffles, votes and barriers.
#include "tests/emulator/ptx/statement.hpp"
#include "tests/emulator/ptx/warp.hpp"

namespace lytikos::emulator {
namespace {

enum Shuffle { up, down, butterfly, indexed };
enum Vote { ballot, all, any };
enum BarrierVote { no_vote = -1, count, all_true, any_true };

/// The operands are the result, whether its lane was in range, the value, the lane or distance, and
/// the segment's bounds. A lane that takes no part gives a NaN.
void shuffle(Warp& warp, const Instruction&, Mask members) {
  std::array<std::uint32_t, warp_size> values;
  values.fill(~std::uint32_t{0});
  for_each_lane(members,
                [&](int lane) { values[lane] = warp[warp.waiting_at(lane).operands[2]][lane]; });
  for_each_lane(members, [&](int lane) {
    const Instruction& own = warp.waiting_at(lane);
    const int step = static_cast<int>(warp[own.operands[3]][lane] & 31);
    const int bounds = static_cast<int>(warp[own.operands[4]][lane]);
    const int segment = bounds >> 8 & 31, first = lane & segment;
    const int limit = first | (bounds & 31 & ~segment);
    const int source = own.variant == up          ? lane - step
                       : own.variant == down      ? lane + step
                       : own.variant == butterfly ? lane ^ step
                                                  : first | (step & ~segment);
    const bool in_range = own.variant == up ? source >= limit : source <= limit;
    warp[own.operands[0]][lane] = values[in_range ? source : lane];
    warp[own.operands[1]][lane] = in_range;
  });
}

void vote(Warp& warp, const Instruction&, Mask members) {
  Mask ayes = 0;
  for_each_lane(members, [&](int lane) {
    const Instruction& own = warp.waiting_at(lane);
    ayes |= Mask((warp[own.operands[1]][lane] & 1) != own.operand_is_negated) << lane;
  });
  for_each_lane(members, [&](int lane) {
    const Instruction& own = warp.waiting_at(lane);
    warp[own.operands[0]][lane] = own.variant == ballot ? ayes
                                  : own.variant == all  ? ayes == members
                                                        : ayes != 0;
  });
}

/// Runs when a warp leaves a barrier.
void take_barrier_votes(Warp& warp, const Instruction&, Mask members) {
  const std::uint32_t threads = warp.block->threads_at_barrier,
                      votes = warp.block->votes_at_barrier;
  for_each_lane(members, [&](int lane) {
    const Instruction& own = warp.waiting_at(lane);
    warp[own.operands[0]][lane] = own.variant == count      ? votes
                                  : own.variant == all_true ? votes == threads
                                                            : votes != 0;
  });
}

void do_nothing(Warp&, const Instruction&, Mask) {}

}  // namespace

Action collective_action(const Statement& statement, Instruction& instruction) {
  const std::string_view op = statement.opcode;
  auto& operands = instruction.operands;
  if (op == "activemask") {
    return [](Warp& warp, const Instruction& own, Mask active) {
      for_each_lane(active, [&](int lane) { warp[own.operands[0]][lane] = active; });
    };
  }
  if (op == "shfl" && statement.has("sync")) {
    if (statement.widths[0] == 1)
      operands = {operands[0], Operand(), operands[1], operands[2], operands[3]};
    instruction.control = Control::warp_collective;
    instruction.variant = statement.which({"up", "down", "bfly", "idx"});
    return shuffle;
  }
  if (op == "vote" && statement.has("sync") && !statement.has("uni")) {
    instruction.control = Control::warp_collective;
    instruction.variant = statement.which({"ballot", "all", "any"});
    return vote;
  }
  if (op != "bar" && op != "barrier") return nullptr;
  if (statement.has("warp")) {
    instruction.control = Control::warp_collective;
    return do_nothing;
  }
  // Only barriers of the whole block are known. The second operand becomes the thread's vote.
  const bool votes = statement.has("red");
  if (statement.widths.size() != (votes ? 3U : 1U)) return nullptr;
  operands = {votes ? operands[0] : Operand(), operands[2]};
  instruction.control = Control::block_barrier;
  instruction.variant = statement.which({"popc", "and", "or"});
  return votes ? take_barrier_votes : do_nothing;
}

}  // namespace lytikos::emulator
