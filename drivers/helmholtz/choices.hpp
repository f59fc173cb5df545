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

inline const ChoiceSetting<int> stencil_setting{
    {"stencil", "", "Its points (default: 27 for a file, or else 7)"}, {{"7", 7}, {"27", 27}}};

inline const ChoiceSetting<Absorber> absorber_setting{
    {"absorber", "", "Around the model (default: pml for a file or 27 points)"},
    {{"pml", Absorber::pml}, {"sponge", Absorber::sponge}}};

/// Whether x varies fastest.
inline const ChoiceSetting<bool> order_setting{
    {"order", "", "In raw floats: c if z varies fastest, fortran if x does"},
    {{"c", false}, {"fortran", true}}};

/// Whether it is big.
inline const ChoiceSetting<bool> byte_order_setting{{"byte-order", "", "Of raw floats"},
                                                    {{"little", false}, {"big", true}}};

/// Whether it is total.
inline const ChoiceSetting<bool> field_setting{{"field", "", "total includes the plane wave"},
                                               {{"scattered", false}, {"total", true}}};

inline ChoiceSetting<std::optional<Method>> wave_method_setting() {
  auto setting =
      or_auto(method_setting, "Default: cocg for seven points in a sponge, or else auto");
  setting.choices.emplace_back(to_string(Method::direct), Method::direct);
  return setting;
}

/// Whether it is mixed.
inline const ChoiceSetting<std::optional<bool>> wave_precision_setting{
    {"precision", "", "Of the direct method: mixed factors in single precision, and refines"},
    {{"auto", std::nullopt}, {"full", false}, {"mixed", true}}};

inline ChoiceSetting<std::optional<Preconditioning>> wave_preconditioner_setting() {
  return or_auto(preconditioning_setting, "auto picks from the model");
}

/// Whether it is single.
inline const ChoiceSetting<bool> wave_scalar_setting{
    {"scalar", "", "Complex double, or complex float, whose default tolerance is 1e-4"},
    {{"z", false}, {"c", true}}};

}  // namespace lytikos::drivers
