#include "drivers/subcommands.hpp"

int main(int argc, char** argv) {
  using namespace lytikos::drivers;
  return run_program(argc, argv, "lytikos",
                     {
                         info_subcommand(),
                         check_subcommand(),
                         tune_subcommand(),
                         lu_subcommand(),
                         cholesky_subcommand(),
                         ldlt_subcommand(),
                         hpl_subcommand(),
                         helmholtz_subcommand(),
                         invert_subcommand(),
                         tomography_subcommand(),
                         sparse_subcommand(),
                         allreduce_subcommand(),
                         plan_subcommand(),
                     });
}
