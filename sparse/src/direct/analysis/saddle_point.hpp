// Most matrices with a weak diagonal are saddle points: a block with a strong diagonal, and
// constraints on it. Their matching needs no search, which would be slow among so many ties.
#pragma once

#include "sparse/src/direct/analysis/matching.hpp"

namespace lytikos {

/// Pairs each constraint with an unknown of its own, if that gives nearly the bounds of the best
/// matching. `sizes` has log₂ |aᵢⱼ| for each entry, and `diagonal` log₂ |aᵢᵢ|.
std::optional<Matching> pairs_of_saddle_point(const Pattern& pattern,
                                              const std::vector<float>& sizes,
                                              const std::vector<float>& diagonal);

}  // namespace lytikos
