// Loads, stores and atomic operations. Every address is checked.
#include <cstring>
#include <sstream>

#include "tests/emulator/ptx/statement.hpp"
#include "tests/emulator/ptx/warp.hpp"
#include "tests/emulator/stop.hpp"

namespace lytikos::emulator {
namespace {

enum class Access { load, store, atomic };

/// Addresses whose bytes lie side by side. Each lane has its own local memory, `lane_step` apart.
struct Region {
  Allocation range;
  std::size_t lane_step = 0;
};

Region region_at(Warp& warp, const Instruction& instruction, int lane, Address address) {
  Block& block = *warp.block;
  const auto window = [&](const void* bytes, std::size_t size) {
    const Address begin = window_of(space_of(address));
    return Allocation{begin, begin + size, static_cast<std::byte*>(const_cast<void*>(bytes))};
  };
  const std::size_t local_bytes = warp.kernel().local_bytes;
  const std::vector<std::byte>& parameters = block.launch.parameters;
  switch (space_of(address)) {
  case Space::shared: return {window(block.shared.data(), block.shared.size())};
  case Space::local: return {window(warp.local_memory, local_bytes), local_bytes};
  case Space::parameter: return {window(parameters.data(), parameters.size())};
  default: break;
  }
  for (const Allocation& allocation : block.touched) {
    if (allocation.holds(address, 1)) return {allocation};
  }
  const Allocation* allocation = memory().find(address);
  if (allocation == nullptr) {
    if (memory().is_device_address(address)) return {};
    std::ostringstream cause;
    cause << "a kernel touched the host address " << pointer_to(address);
    warp.fault(instruction, lane, cause.str());
  }
  if (!allocation->is_visible_to(block.launch.device))
    warp.fault(instruction, lane, "a kernel touched the memory of another device");
  return {block.touched.emplace_back(*allocation)};
}

Address address_in(const Instruction& instruction, std::uint64_t base) {
  const Address address = base + instruction.offset;
  if (instruction.space == Space::generic) return address;
  return window_of(instruction.space) | static_cast<std::uint32_t>(address);
}

/// Calls `body(lane, bytes)` for each active lane.
template <std::size_t size, Access access, class Body>
void for_each_place(Warp& warp, const Instruction& instruction, Mask active, const Body& body) {
  const Lanes& bases = warp[instruction.address];
  Region region;
  for_each_lane(active, [&](int lane) {
    const Address address = address_in(instruction, bases[lane]);
    if (address % size != 0) [[unlikely]]
      warp.fault(instruction, lane, "a misaligned address");
    if (!region.range.holds(address, size)) [[unlikely]] {
      region = region_at(warp, instruction, lane, address);
      if (!region.range.holds(address, size))
        warp.fault(instruction, lane, "an address that is freed or out of bounds");
    }
    if (access != Access::atomic && space_of(address) == Space::shared &&
        warp.block->shared.races(std::uint32_t(address), size, warp.index, access == Access::store))
      warp.fault(instruction, lane, "two warps share memory with no barrier between them");
    body(lane, region.range.at(address) + lane * region.lane_step);
  });
}

void count_sectors(Warp& warp, const Instruction& instruction, Mask active, std::size_t size) {
  constexpr std::size_t sector_bytes = 32;
  std::vector<Address> places;
  for_each_lane(active, [&](int lane) {
    const Address address = address_in(instruction, warp[instruction.address][lane]);
    if (space_of(address) == Space::generic) places.push_back(address);
  });
  const auto count_distinct = [&] {
    std::sort(places.begin(), places.end());
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places.size();
  };
  KernelCounts& counts = *warp.block->launch.counts;
  counts.least_sectors += (count_distinct() * size + sector_bytes - 1) / sector_bytes;
  for (Address& place : places) place /= sector_bytes;
  counts.sectors += count_distinct();
}

template <class T, int count>
void load(Warp& warp, const Instruction& instruction, Mask active) {
  constexpr std::size_t size = count * sizeof(T);
  if (warp.block->launch.counts != nullptr) count_sectors(warp, instruction, active, size);
  std::array<Lanes*, count> results;
  for (int n = 0; n < count; ++n) results[n] = &warp[instruction.operands[n]];
  // All lanes read the same parameter of the kernel.
  const bool is_uniform = active == all_lanes && instruction.address.is_constant &&
                          space_of(warp[instruction.address][0]) == Space::parameter;
  for_each_place<size, Access::load>(warp, instruction, is_uniform ? 1 : active,
                                     [&](int lane, const std::byte* bytes) {
                                       std::array<T, count> values;
                                       std::memcpy(values.data(), bytes, size);
                                       for (int n = 0; n < count; ++n)
                                         (*results[n])[lane] = bits_of(values[n]);
                                     });
  for (int n = 0; is_uniform && n < count; ++n) results[n]->fill(results[n]->front());
}

template <class T, int count>
void store(Warp& warp, const Instruction& instruction, Mask active) {
  constexpr std::size_t size = count * sizeof(T);
  std::array<const Lanes*, count> sources;
  for (int n = 0; n < count; ++n) sources[n] = &warp[instruction.operands[n]];
  for_each_place<size, Access::store>(warp, instruction, active, [&](int lane, std::byte* bytes) {
    std::array<T, count> values;
    for (int n = 0; n < count; ++n) values[n] = value_of<T>((*sources[n])[lane]);
    std::memcpy(bytes, values.data(), size);
  });
}

enum Update { add, exchange, compare_and_swap, least, greatest, increment, both, either, differ };

template <class T>
T updated(Update update, T old, T b, T c) {
  switch (update) {
  case add: return old + b;
  case exchange: return b;
  case compare_and_swap: return old == b ? c : old;
  case least: return std::min(old, b);
  case greatest: return std::max(old, b);
  case increment: return old >= b ? 0 : old + 1;
  case both: return value_of<T>(bits_of(old) & bits_of(b));
  case either: return value_of<T>(bits_of(old) | bits_of(b));
  default: return value_of<T>(bits_of(old) ^ bits_of(b));
  }
}

template <class T>
void atomic(Warp& warp, const Instruction& instruction, Mask active) {
  const auto& operands = instruction.operands;
  for_each_place<sizeof(T), Access::atomic>(warp, instruction, active, [&](int lane, void* bytes) {
    T& place = *static_cast<T*>(bytes);
    const T old = place;
    place = updated(Update(instruction.variant), old, value_of<T>(warp[operands[1]][lane]),
                    value_of<T>(warp[operands[2]][lane]));
    warp[operands[0]][lane] = bits_of(old);
  });
}

/// The text that a call's first argument points to. The argument lies in local memory.
std::string first_text(Warp& warp, const Instruction& instruction, int lane) {
  Address text = 0;
  std::memcpy(&text,
              warp.local_memory + lane * warp.kernel().local_bytes +
                  std::uint32_t(warp[instruction.address][lane]),
              sizeof text);
  return reinterpret_cast<const char*>(memory().bytes_at(pointer_to(text), 1));
}

}  // namespace

Action memory_action(const Statement& statement, Instruction& instruction) {
  const std::string_view op = statement.opcode;
  if (op == "ld" || op == "st") {
    return for_type(statement.type(), [&]<class T>(T) -> Action {
      switch (statement.widths[0]) {
      case 1: return op == "ld" ? load<T, 1> : store<T, 1>;
      case 2: return op == "ld" ? load<T, 2> : store<T, 2>;
      case 4: return op == "ld" ? load<T, 4> : store<T, 4>;
      default: return nullptr;
      }
    });
  }
  if (op == "atom" || op == "red") {
    if (op == "red") instruction.operands = {Operand(), instruction.operands[0]};
    instruction.variant =
        statement.which({"add", "exch", "cas", "min", "max", "inc", "and", "or", "xor"});
    if (instruction.variant < 0) return nullptr;
    return for_type(statement.type(), []<class T>(T) -> Action { return atomic<T>; });
  }
  // One thread runs at a time, so every access is in order already.
  if (op == "membar" || op == "fence") return [](Warp&, const Instruction&, Mask) {};
  return nullptr;
}

Action builtin_action(std::string_view function) {
  if (function == "__assertfail") {
    return [](Warp& warp, const Instruction& instruction, Mask active) {
      const int lane = std::countr_zero(active);
      warp.fault(instruction, lane, "a failed assertion: " + first_text(warp, instruction, lane));
    };
  }
  if (function != "vprintf") return nullptr;
  return [](Warp& warp, const Instruction& instruction, Mask active) {
    warn("a kernel prints " + first_text(warp, instruction, std::countr_zero(active)));
  };
}

}  // namespace lytikos::emulator
