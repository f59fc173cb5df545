#pragma once

#include "drivers/frame/program.hpp"

namespace lytikos::drivers {

Subcommand info_subcommand();
Subcommand check_subcommand();
Subcommand tune_subcommand();
Subcommand lu_subcommand();
Subcommand cholesky_subcommand();
Subcommand ldlt_subcommand();
Subcommand hpl_subcommand();
Subcommand helmholtz_subcommand();
Subcommand invert_subcommand();
Subcommand tomography_subcommand();
Subcommand sparse_subcommand();
Subcommand allreduce_subcommand();
Subcommand plan_subcommand();

}  // namespace lytikos::drivers
