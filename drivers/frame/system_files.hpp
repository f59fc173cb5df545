#pragma once

#include <lytikos/io/matrix_file.hpp>
#include <lytikos/io/output_file.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

/// What --matrix, --rhs and --output name, opened or refused before any work.
struct LinearSystemFiles {
  std::optional<io::MatrixFile> matrix, rhs;
  std::optional<io::OutputFile> output;

  /// Collective.
  LinearSystemFiles(const Communicator& world, const Options& options) {
    if (options.given("matrix")) matrix.emplace(world, options.text("matrix"));
    if (options.given("rhs")) rhs.emplace(world, options.text("rhs"));
    if (options.given("output"))
      output.emplace(world, options.file("output", io::matrix_extensions));
  }

  /// What reading them has shown.
  Warnings warnings() const {
    Warnings all;
    for (const auto* file : {&matrix, &rhs}) {
      if (*file && (*file)->market && !(*file)->market->warning().empty())
        all.push_back((*file)->market->warning());
    }
    return all;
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
