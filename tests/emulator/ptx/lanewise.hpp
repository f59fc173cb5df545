// Turns a function of numbers into an action that applies it in every active lane.
#pragma once

#include <utility>

#include "tests/emulator/ptx/warp.hpp"

namespace lytikos::emulator {

/// A function that takes this as a parameter gets the instruction's variant there.
struct Variant {
  int value;
};

template <class Function, class... Sources, std::size_t... positions>
void apply_in_lanes(Warp& warp, const Instruction& instruction, Mask active,
                    std::index_sequence<positions...>) {
  std::uint64_t* const result = warp[instruction.operands[0]].data();
  const std::array<const std::uint64_t*, sizeof...(Sources)> sources{
      warp[instruction.operands[positions + 1]].data()...};
  const Variant variant{instruction.variant};
  const auto source = [&]<class Source>(const std::uint64_t* lanes, int lane) {
    if constexpr (std::is_same_v<Source, Variant>) return variant;
    else return value_of<Source>(lanes[lane]);
  };
  const auto compute = [&](int lane) {
    result[lane] =
        bits_of(Function()(source.template operator()<Sources>(sources[positions], lane)...));
  };
  if (active != all_lanes) return for_each_lane(active, compute);
#pragma omp simd
  for (int lane = 0; lane < warp_size; ++lane) compute(lane);
}

template <class Function, class Result, class... Sources>
Action lanewise(Result (Function::*)(Sources...) const) {
  return [](Warp& warp, const Instruction& instruction, Mask active) {
    apply_in_lanes<Function, Sources...>(warp, instruction, active,
                                         std::index_sequence_for<Sources...>());
  };
}

/// The first operand takes the function's result. The others are its arguments, read as the types
/// of its parameters.
template <class Function>
Action lanewise(Function) {
  return lanewise(&Function::operator());
}

}  // namespace lytikos::emulator
