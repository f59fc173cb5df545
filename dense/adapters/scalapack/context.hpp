#pragma once

#include <lytikos/comm/process_grid.hpp>

namespace lytikos::scalapack {

/// The process grid of a BLACS context. It lasts as long as the context does.
class Context {
 public:
  /// The first call for a context is collective, and starts Kokkos if the program has not.
  static Context& of(int handle);

  const ProcessGrid& grid() const { return grid_; }

 private:
  explicit Context(const ProcessGrid& grid) : grid_(grid) {}

  ProcessGrid grid_;
};

}  // namespace lytikos::scalapack
