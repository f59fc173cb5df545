#pragma once

#include "drivers/files/matrix_file.hpp"
#include "drivers/files/output_file.hpp"

namespace lytikos::drivers {

/// What --matrix, --rhs and --output name, opened or refused before any work.
struct LinearSystemFiles {
  std::optional<MatrixFile> matrix, rhs;
  std::optional<OutputFile> output;

  /// Collective.
  LinearSystemFiles(const Communicator& world, const Options& options) {
    options.keep_apart(world, {"matrix", "rhs"}, {"output"});
    if (options.given("matrix")) matrix.emplace(world, options, "matrix");
    if (options.given("rhs")) rhs.emplace(world, options, "rhs");
    if (options.given("output")) output.emplace(world, options.file("output", matrix_extensions));
  }

  bool holds_complex() const {
    return (matrix && matrix->holds_complex()) || (rhs && rhs->holds_complex());
  }
  /// Whether there is an input, and single precision holds each.
  bool holds_single() const {
    return (matrix || rhs) && (!matrix || matrix->holds_single()) && (!rhs || rhs->holds_single());
  }
};

}  // namespace lytikos::drivers
