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

/// Throws Failed unless the status of a report is ok. Otherwise it adds the report's warnings,
/// which are `given`, to the caller's.
void pass_on(Status status, const std::string& cause, const Warnings& given, Warnings& warnings,
             Index column = -1);

/// Returns a message of the library with its settings spelt as C's options are, as in
/// free_surface=zmin.
std::string with_keywords(const std::string& message);

}  // namespace lytikos::bindings
