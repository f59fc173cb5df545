#include "tests/emulator/ptx/launch.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <limits>
#include <utility>

#include "tests/emulator/ptx/warp.hpp"
#include "tests/emulator/stop.hpp"

namespace lytikos::emulator {
namespace {

std::uint64_t product(const Triple& extents) {
  return std::uint64_t{extents[0]} * extents[1] * extents[2];
}

Triple position_in(const Triple& extents, std::uint64_t n) {
  return {std::uint32_t(n % extents[0]), std::uint32_t(n / extents[0] % extents[1]),
          std::uint32_t(n / extents[0] / extents[1])};
}

Mask true_lanes(const Lanes& predicate) {
  std::uint64_t mask = 0;
#pragma omp simd reduction(| : mask)
  for (std::uint64_t lane = 0; lane < warp_size; ++lane) mask |= (predicate[lane] & 1) << lane;
  return static_cast<Mask>(mask);
}

void advance(Warp& warp, Mask lanes) {
  for_each_lane(lanes, [&](int lane) { ++warp.counters[lane]; });
}

/// Completes each shuffle, vote or warp barrier whose members have all arrived.
void complete_collectives(Warp& warp) {
  for (Mask pending = warp.at_collective; pending != 0;) {
    const int first = std::countr_zero(pending);
    const Instruction& instruction = warp.waiting_at(first);
    const auto named = static_cast<Mask>(warp[instruction.members][first]);
    if ((named >> first & 1) == 0) warp.fault(instruction, first, "a lane outside its own mask");
    const Mask members = named & warp.alive;
    bool is_complete = (members & ~warp.at_collective) == 0;
    for_each_lane(is_complete ? members : 0, [&](int lane) {
      const Instruction& own = warp.waiting_at(lane);
      is_complete &= own.action == instruction.action && Mask(warp[own.members][lane]) == named;
    });
    pending &= is_complete ? ~members : pending - 1;
    if (!is_complete) continue;
    instruction.action(warp, instruction, members);
    advance(warp, members);
    warp.at_collective &= ~members;
  }
}

/// Carries out a branch that splits the warp, an exit, or the arrival at a barrier or collective.
void divert(Warp& warp, const Instruction& instruction, Mask lanes) {
  switch (instruction.control) {
  case Control::exit: warp.alive &= ~lanes; break;
  case Control::warp_collective: warp.at_collective |= lanes; break;
  case Control::block_barrier: {
    const Mask ayes = true_lanes(warp[instruction.operands[1]]);
    warp.at_barrier |= lanes;
    warp.block->threads_at_barrier += std::popcount(lanes);
    warp.block->votes_at_barrier +=
        std::popcount(lanes & (instruction.operand_is_negated ? ~ayes : ayes));
    break;
  }
  default:
    for_each_lane(lanes, [&](int lane) {
      const bool is_indexed = instruction.control == Control::indexed_branch;
      const auto choice = static_cast<std::uint32_t>(warp[instruction.operands[0]][lane]);
      warp.counters[lane] = instruction.targets.at(is_indexed ? choice : 0);
    });
  }
}

/// Runs lanes that stand at one instruction, until they part or reach `others`, where more wait.
void run_together(Warp& warp, Mask lanes, std::uint32_t counter, std::uint32_t others) {
  const Instruction* const code = warp.kernel().code.data();
  Mask diverted = 0;
  while (counter < others) {
    const Instruction& instruction = code[counter];
    Mask active = lanes;
    if (instruction.is_guarded) {
      const Mask ayes = true_lanes(warp[instruction.guard]);
      active &= instruction.guard_is_negated ? ~ayes : ayes;
    }
    if (active == 0) {
      ++counter;
    } else if (instruction.control == Control::next) {
      instruction.action(warp, instruction, active);
      ++counter;
    } else if (instruction.control == Control::branch && active == lanes) {
      counter = instruction.targets.front();
    } else {
      diverted = active;
      break;
    }
  }
  for_each_lane(lanes, [&](int lane) { warp.counters[lane] = counter; });
  if (diverted == 0) return;
  advance(warp, lanes & ~diverted);
  divert(warp, code[counter], diverted);
}

/// Runs a warp until all of its lanes have ended or wait at a barrier. The lanes that are furthest
/// behind go first, so that the warp comes together again after a branch.
void run_warp(Warp& warp) {
  for (;;) {
    complete_collectives(warp);
    const Mask ready = warp.alive & ~warp.at_barrier & ~warp.at_collective;
    if (ready == 0) break;
    std::uint32_t lowest = std::numeric_limits<std::uint32_t>::max(), others = lowest;
    for_each_lane(ready, [&](int lane) { lowest = std::min(lowest, warp.counters[lane]); });
    Mask behind = 0;
    for_each_lane(ready, [&](int lane) {
      if (warp.counters[lane] == lowest) behind |= Mask{1} << lane;
      else others = std::min(others, warp.counters[lane]);
    });
    run_together(warp, behind, lowest, others);
  }
  if (warp.at_collective == 0) return;
  const int lane = std::countr_zero(warp.at_collective);
  warp.fault(warp.waiting_at(lane), lane, "a lane waits for others that never come");
}

void fill_special_registers(Warp& warp) {
  using Kind = SpecialRegister::Kind;
  const Launch& launch = warp.block->launch;
  for (const auto& [kind, axis, operand] : launch.kernel.special_registers) {
    Lanes& values = warp[operand];
    const auto by_lane = [&](auto value) {
      for (int lane = 0; lane < warp_size; ++lane) values[lane] = value(lane);
    };
    switch (kind) {
    case Kind::thread:
      by_lane([&, axis = axis](int lane) {
        return position_in(launch.threads, warp.index * warp_size + lane)[axis];
      });
      break;
    case Kind::lane: by_lane([](int lane) { return lane; }); break;
    case Kind::lanes_below: by_lane([](int lane) { return (Mask{1} << lane) - 1; }); break;
    case Kind::threads: values.fill(launch.threads[axis]); break;
    case Kind::block: values.fill(warp.block->index[axis]); break;
    case Kind::blocks: values.fill(launch.blocks[axis]); break;
    case Kind::warp: values.fill(warp.index); break;
    case Kind::dynamic_bytes: values.fill(launch.dynamic_shared_bytes); break;
    }
  }
}

/// The registers and local memory of one warp.
struct Storage {
  std::vector<Lanes> registers;
  std::vector<std::byte> local_memory;
};

/// The storage is kept from launch to launch, since it is large.
Warp start_warp(Block& block, int index, std::size_t storage_number) {
  static auto* const storages = new std::deque<Storage>;
  const Kernel& kernel = block.launch.kernel;
  if (storages->size() <= storage_number) storages->emplace_back();
  Storage& storage = (*storages)[storage_number];
  if (storage.registers.size() < kernel.register_count)
    storage.registers.resize(kernel.register_count);
  storage.local_memory.assign(std::size_t{kernel.local_bytes} * warp_size, std::byte{0xFF});

  Warp warp{&block,
            index,
            {storage.registers.data(), const_cast<Lanes*>(kernel.constants.data())},
            storage.local_memory.data()};
  const std::uint64_t threads = product(block.launch.threads) - index * warp_size;
  warp.alive = threads >= warp_size ? all_lanes : (Mask{1} << threads) - 1;
  fill_special_registers(warp);
  return warp;
}

void run_block(Block& block) {
  block.shared.start_block();
  // A warp that ends before any barrier leaves its storage, warm in the cache, to the next.
  std::vector<Warp> waiting;
  for (std::uint64_t first = 0; first < product(block.launch.threads); first += warp_size) {
    run_warp(waiting.emplace_back(start_warp(block, first / warp_size, waiting.size())));
    if (waiting.back().alive == 0) waiting.pop_back();
  }
  while (block.threads_at_barrier > 0) {
    for (Warp& warp : waiting) {
      if (warp.at_barrier == 0) continue;
      const Instruction& barrier = warp.waiting_at(std::countr_zero(warp.at_barrier));
      barrier.action(warp, barrier, warp.at_barrier);
      advance(warp, std::exchange(warp.at_barrier, 0));
    }
    block.threads_at_barrier = block.votes_at_barrier = 0;
    block.shared.pass_barrier();
    for (Warp& warp : waiting) run_warp(warp);
  }
}

}  // namespace

void Warp::fault(const Instruction& instruction, int lane, const std::string& cause) const {
  const std::string text(instruction.text, std::strcspn(instruction.text, ";"));
  stop(cause + "\n  in thread " + std::to_string(index * warp_size + lane) + " of block " +
       std::to_string(block->index[0]) + ", at `" + text + "`\n  of " +
       kernel().name.substr(0, 300));
}

void run(const Launch& launch) {
  Block block{launch,
              SharedMemory(launch.kernel.static_shared_bytes + launch.dynamic_shared_bytes)};
  for (std::uint64_t n = 0; n < product(launch.blocks); ++n) {
    block.index = position_in(launch.blocks, n);
    run_block(block);
  }
}

}  // namespace lytikos::emulator
