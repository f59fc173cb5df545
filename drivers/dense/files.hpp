#pragma once

#include "drivers/dense/run.hpp"
#include "drivers/frame/system_files.hpp"

namespace lytikos::drivers {

/// All that lu and cholesky read and write, opened or refused before any work.
struct DenseFiles : LinearSystemFiles {
  std::optional<io::FactorFile> factor;
  std::optional<io::OutputFile> factor_output, inverse, trace;

  /// Collective.
  DenseFiles(const Communicator& world, const Options& options, Factorization kind)
      : LinearSystemFiles(world, options) {
    if (options.given("factor"))
      factor.emplace(world, options.file("factor", io::factor_extensions), kind);
    if (options.given("save-factor")) {
      factor_output.emplace(world, options.file("save-factor", io::factor_extensions));
      io::require_factor_files(factor_output->path());
    }
    if (options.given("inverse"))
      inverse.emplace(world, options.file("inverse", io::matrix_extensions));
    if (options.given("timeline")) trace.emplace(world, options.text("timeline"));
  }

  void lend_to(DenseRun& run) {
    const auto address = [](auto& file) { return file ? &*file : nullptr; };
    run.matrix_file = address(matrix);
    run.rhs_file = address(rhs);
    run.factor_file = address(factor);
    run.output = address(output);
    run.factor_output = address(factor_output);
    run.inverse_output = address(inverse);
  }
};

}  // namespace lytikos::drivers
