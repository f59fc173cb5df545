// How the settings of Krylov solves and of wave problems are spelt.
#pragma once

#include <algorithm>
#include <sstream>

#include <lytikos/core/setting.hpp>
#include <lytikos/sparse/direct_options.hpp>
#include <lytikos/sparse/solver.hpp>

namespace lytikos {

inline const ChoiceSetting<Method> method_setting{
    {"method", "Method", "The Krylov method; COCG needs a symmetric matrix"},
    {{to_string(Method::cocg), Method::cocg},
     {to_string(Method::bicg), Method::bicg},
     {to_string(Method::bicgstab), Method::bicgstab},
     {to_string(Method::gmres), Method::gmres}}};

inline const ChoiceSetting<Preconditioning> preconditioning_setting{
    {"preconditioner", "", "For a Helmholtz operator"},
    {{"none", Preconditioning::none},
     {"multigrid", Preconditioning::multigrid},
     {"separable", Preconditioning::separable},
     {"two-grid", Preconditioning::two_grid}}};

inline const Setting tolerance_setting{"tolerance", "Convergence Tolerance",
                                       "The 2-norm of b - Ax over that of b"};

inline const Setting iterations_setting{"max-iterations", "Maximum Iterations",
                                        "For each solve; with a tolerance of 0, exactly so many"};

inline const Setting restart_setting{"restart", "Num Blocks",
                                     "The steps of GMRES between restarts"};

inline const ChoiceSetting<bool> estimate_error_setting{
    {"estimate-error", "Estimate Error",
     "Solve each row beside its own size, and estimate the error of x by a second solve"},
    {{"on", true}, {"off", false}}};

inline const ChoiceSetting<bool> jacobi_setting{
    {"preconditioner", "", "jacobi divides by the diagonal"}, {{"jacobi", true}, {"none", false}}};

inline ChoiceSetting<std::optional<Method>> sparse_method_setting() {
  auto setting =
      or_auto(method_setting, "auto factors, unless an iteration is quicker and does not stall");
  setting.choices.emplace_back(to_string(Method::direct), Method::direct);
  return setting;
}

inline const ChoiceSetting<Ordering> ordering_setting{
    {"ordering", "Ordering",
     "Of the direct method: nested dissection by METIS, or minimum degree by AMD"},
    {{"auto", Ordering::automatic},
     {"metis", Ordering::nested_dissection},
     {"amd", Ordering::minimum_degree}}};

inline const Setting compression_setting{
    "compression", "Compression",
    "Store a factor's large blocks at low rank, to this tolerance; 0 does not"};

inline const ChoiceSetting<int> stencil_setting{
    {"stencil", "", "Its points; 7 is the classic operator, and far less accurate"},
    {{"27", 27}, {"7", 7}}};

inline const ChoiceSetting<Absorber> absorber_setting{
    {"absorber", "",
     "Around the model (default: pml, but sponge for a built-in model on 7 points)"},
    {{"pml", Absorber::pml}, {"sponge", Absorber::sponge}}};

inline const Setting accuracy_setting{
    "accuracy", "", "The estimated error above which the grid is refined; off skips the estimate"};

/// Chooses whether the field is total (true) or scattered (false).
inline const ChoiceSetting<bool> field_setting{
    {"field", "", "total includes the incident field (default: only for point sources)"},
    {{"scattered", false}, {"total", true}}};

inline ChoiceSetting<std::optional<Method>> wave_method_setting() {
  auto setting = or_auto(method_setting, "auto picks the quickest, and changes if that stalls");
  setting.choices.emplace_back(to_string(Method::direct), Method::direct);
  return setting;
}

/// Gives the model's unit of length in metres, and its unit of time in seconds.
inline const ChoiceSetting<std::array<double, 2>> units_setting{
    {"units", "", "Of the model's lengths and times, which an absorption in dB/cm needs"},
    {{"m,s", {1, 1}}, {"mm,us", {1e-3, 1e-6}}, {"mm,s", {1e-3, 1}}, {"km,s", {1e3, 1}}}};

inline const Setting absorption_power_setting{
    "absorption-power", "", "The absorption rises as this power of the frequency"};

inline const Setting damping_setting{
    "damping", "", "The imaginary part of the angular frequency, per unit of time"};

/// Chooses whether the direct method factors in single precision. Empty leaves that to the solver.
inline const ChoiceSetting<std::optional<bool>> wave_precision_setting{
    {"precision", "", "Of the direct method: mixed factors in single precision, and refines"},
    {{"auto", std::nullopt}, {"full", false}, {"mixed", true}}};

inline ChoiceSetting<std::optional<Preconditioning>> wave_preconditioner_setting() {
  return or_auto(preconditioning_setting, "auto picks from the model");
}

/// Parses a list of faces such as "zmin,xmax". Returns nothing if a word names no face.
inline std::optional<FreeSurfaces> free_surfaces_named(const std::string& words) {
  const std::vector<std::string> names{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  FreeSurfaces surfaces{};
  std::istringstream list(words);
  for (std::string word; std::getline(list >> std::ws, word, ',');) {
    word.erase(word.find_last_not_of(' ') + 1);
    const auto face = std::find(names.begin(), names.end(), word) - names.begin();
    if (face == 6) return {};
    surfaces[face / 2][face % 2] = true;
  }
  return surfaces;
}

}  // namespace lytikos
