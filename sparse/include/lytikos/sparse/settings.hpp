// How the settings of a Krylov solve are spelt. Their defaults are those of KrylovOptions.
#pragma once

#include <lytikos/core/setting.hpp>
#include <lytikos/sparse/solver.hpp>

namespace lytikos {

inline const ChoiceSetting<Method> method_setting{
    {"method", "Method", "The Krylov method; COCG needs a symmetric matrix"},
    {{"cocg", Method::cocg},
     {"bicg", Method::bicg},
     {"bicgstab", Method::bicgstab},
     {"gmres", Method::gmres}}};

inline const ChoiceSetting<Preconditioning> preconditioning_setting{
    {"preconditioner", "", "For a Helmholtz operator"},
    {{"none", Preconditioning::none},
     {"multigrid", Preconditioning::multigrid},
     {"separable", Preconditioning::separable}}};

inline const Setting tolerance_setting{"tolerance", "Convergence Tolerance",
                                       "The 2-norm of b - Ax over that of b"};

inline const Setting iterations_setting{"max-iterations", "Maximum Iterations",
                                        "For each solve; with a tolerance of 0, exactly so many"};

inline const Setting restart_setting{"restart", "Num Blocks",
                                     "The steps of GMRES between restarts"};

}  // namespace lytikos
