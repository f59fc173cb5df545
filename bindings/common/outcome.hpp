// The bindings turn a numerical failure into an exception, and collect warnings for their caller.
#pragma once

#include <string>
#include <vector>

#include <lytikos/core/error.hpp>
#include <lytikos/core/index.hpp>
#include <lytikos/core/status.hpp>

namespace lytikos::bindings {

/// A status other than ok, on every rank.
class Failed : public Error {
 public:
  Failed(Status status, const std::string& message, Index column = -1)
      : Error(message), status(status), column(column) {}

  Status status;
  /// From 0, or −1.
  Index column;
};

using Warnings = std::vector<std::string>;

/// Throws Failed unless the status of an iterative or refined solve is ok.
void require_converged(Status status, Index iterations, double residual);

/// With two digits.
std::string rounded(double figure);

/// A message of the library, with options as the bindings spell them: free_surface for
/// --free-surface.
std::string respelled(const std::string& message);

}  // namespace lytikos::bindings
