// The names and help texts of a dense factorization's settings. The settings that a machine file
// holds are in core/tuning.hpp.
#pragma once

#include <lytikos/dense/options.hpp>

namespace lytikos {

/// The setting for `Blocking::block`.
inline const Setting block_setting{"block", "Block Size",
                                   "The order of the blocks (default: from the cost formula)"};

/// The setting for `FactorOptions::route`.
inline const ChoiceSetting<PanelRoute> broadcast_setting{
    {"broadcast", "Broadcast", "How panels travel along a process row"},
    {{"auto", PanelRoute::automatic}, {"ring", PanelRoute::ring}, {"tree", PanelRoute::tree}}};

/// The setting for `FactorOptions::pivoting`.
inline const ChoiceSetting<Pivoting> pivoting_setting{
    {"pivoting", "Pivoting", "A tournament takes fewer messages, and other pivots"},
    {{"partial", Pivoting::partial}, {"tournament", Pivoting::tournament}}};

/// The setting for `RefinedOptions::lower`.
inline const Setting lower_setting{"lower", "Lower Triangle",
                                   "Read the lower triangle alone, whatever the upper one holds"};

/// The setting that chooses between `ldlt` and `ldlh`. Its default leaves that to
/// `indefinite_factorization_for`.
inline const ChoiceSetting<std::optional<Factorization>> symmetry_setting{
    {"symmetry", "", "Of a complex matrix; auto compares its two triangles"},
    {{"auto", std::nullopt},
     {"symmetric", Factorization::ldlt},
     {"hermitian", Factorization::ldlh}}};

/// The setting for `RefinedOptions::mixed`.
inline const ChoiceSetting<bool> precision_setting{
    {"precision", "Precision", "mixed factors in single precision and refines to double"},
    {{"full", false}, {"mixed", true}}};

}  // namespace lytikos
