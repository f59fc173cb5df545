// How the command line spells the settings of a wave problem.
#pragma once

#include <optional>

#include <lytikos/core/setting.hpp>
#include <lytikos/sparse/models.hpp>

namespace lytikos::drivers {

inline const ChoiceSetting<Model> model_setting{
    {"model", "", "A built-in model, in the unit cube"},
    {{"uniform", Model::uniform}, {"wedge", Model::wedge}, {"sphere", Model::sphere}}};

inline const ChoiceSetting<bool> dispersion_setting{
    {"dispersion-correction", "", "Cancel the stencil's mean error"},
    {{"on", true}, {"off", false}}};

/// Whether it is multigrid.
inline const ChoiceSetting<std::optional<bool>> multigrid_setting{
    {"preconditioner", "", "auto is multigrid if waves are absorbed"},
    {{"auto", std::nullopt}, {"none", false}, {"multigrid", true}}};

/// Whether it is single.
inline const ChoiceSetting<bool> wave_scalar_setting{
    {"scalar", "", "Complex double, or complex float, whose default tolerance is 1e-4"},
    {{"z", false}, {"c", true}}};

}  // namespace lytikos::drivers
