// How the settings of a factorization are spelt. Those that a machine file holds are in tuning.hpp.
#pragma once

#include <lytikos/dense/options.hpp>

namespace lytikos {

inline const Setting block_setting{"block", "Block Size",
                                   "The order of the blocks (default: from the cost formula)"};

inline const ChoiceSetting<PanelRoute> broadcast_setting{
    {"broadcast", "Broadcast", "How panels travel along a process row"},
    {{"auto", PanelRoute::automatic}, {"ring", PanelRoute::ring}, {"tree", PanelRoute::tree}}};

inline const ChoiceSetting<Pivoting> pivoting_setting{
    {"pivoting", "Pivoting", "A tournament takes fewer messages, and other pivots"},
    {{"partial", Pivoting::partial}, {"tournament", Pivoting::tournament}}};

inline const Setting lower_setting{"lower", "Lower Triangle",
                                   "Read the lower triangle alone, whatever the upper one holds"};

/// Whether it is mixed.
inline const ChoiceSetting<bool> precision_setting{
    {"precision", "", "mixed factors in single precision and refines to double"},
    {{"full", false}, {"mixed", true}}};

}  // namespace lytikos
