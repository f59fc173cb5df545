// How the command line spells the settings of a wave problem.
#pragma once

#include <optional>

#include <lytikos/core/setting.hpp>
#include <lytikos/sparse/models.hpp>

#include "drivers/frame/krylov_options.hpp"

namespace lytikos::drivers {

inline const ChoiceSetting<Model> model_setting{
    {"model", "", "A built-in model, in the unit cube"},
    {{"uniform", Model::uniform}, {"wedge", Model::wedge}, {"sphere", Model::sphere}}};

inline const ChoiceSetting<bool> dispersion_setting{
    {"dispersion-correction", "", "Cancel the stencil's mean error"},
    {{"on", true}, {"off", false}}};

/// Whether x varies fastest.
inline const ChoiceSetting<bool> order_setting{
    {"order", "", "In raw floats: c if z varies fastest, fortran if x does"},
    {{"c", false}, {"fortran", true}}};

/// Whether it is big.
inline const ChoiceSetting<bool> byte_order_setting{{"byte-order", "", "Of raw floats"},
                                                    {{"little", false}, {"big", true}}};

/// Whether they are IBM's.
inline const ChoiceSetting<std::optional<bool>> segy_format_setting{
    {"segy-format", "", "The floats of SEG-Y; auto goes by its header"},
    {{"auto", std::nullopt}, {"ibm", true}, {"ieee", false}}};

/// Whether it is single.
inline const ChoiceSetting<bool> wave_scalar_setting{
    {"scalar", "", "Complex double, or complex float, whose default tolerance is 1e-4"},
    {{"z", false}, {"c", true}}};

}  // namespace lytikos::drivers
