// How the settings of a Krylov solve are spelt. Their defaults are those of KrylovOptions.
#pragma once

#include <lytikos/core/setting.hpp>
#include <lytikos/sparse/krylov.hpp>

namespace lytikos {

inline const ChoiceSetting<Method> method_setting{
    {"method", "Method", "The Krylov method; COCG needs a symmetric matrix"},
    {{"cocg", Method::cocg}, {"bicg", Method::bicg}, {"bicgstab", Method::bicgstab}}};

inline const Setting tolerance_setting{"tolerance", "Convergence Tolerance",
                                       "The 2-norm of b - Ax over that of b"};

inline const Setting iterations_setting{"max-iterations", "Maximum Iterations",
                                        "For each solve; with a tolerance of 0, exactly so many"};

}  // namespace lytikos
