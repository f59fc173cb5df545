#pragma once

#include <optional>

#include <lytikos/comm/process_grid.hpp>

namespace lytikos::scalapack {

/// The process grid of a BLACS context. It lasts as long as the context does.
class Context {
 public:
  /// The first call for a context is collective, and starts Kokkos if the program has not.
  static Context& of(int handle);

  const ProcessGrid& grid() const { return grid_; }
  /// The grid on which each rank's part of a transposed matrix is the transpose of its own part.
  /// Collective.
  const ProcessGrid& transposed_grid();

 private:
  explicit Context(const ProcessGrid& grid) : grid_(grid) {}

  ProcessGrid grid_;
  std::optional<ProcessGrid> transposed_grid_;
};

}  // namespace lytikos::scalapack
