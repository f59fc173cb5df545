#pragma once

#include <tuple>

#include <lytikos/core/message.hpp>
#include <lytikos/sparse/krylov.hpp>

namespace lytikos::trilinos {

/// The outcome of a solve for all columns together.
struct [[nodiscard]] NamedReport {
  /// The status of the first column that failed, or `Status::ok` if none did.
  Status status = Status::ok;
  /// The largest number of iterations that a column took. It is zero for a direct solver.
  Index iterations = 0;
  /// The largest relative residual ‖b − Ax‖₂ / ‖b‖₂ among the columns.
  double residual = 0;
  /// A sentence that says why the status is not `ok`.
  std::string cause = {};
  /// The warnings of all columns.
  Warnings warnings = {};

  /// Takes one more column into account.
  void add(const KrylovReport& column) {
    if (status == Status::ok) std::tie(status, cause) = std::tie(column.status, column.cause);
    warnings.insert(warnings.end(), column.warnings.begin(), column.warnings.end());
    iterations = larger(iterations, column.iterations);
    residual = larger(residual, nan_as_infinity(column.residual));
  }

  /// Throws `Error` unless the status is `ok`. The message names the `solver`.
  void require_ok(const std::string& solver) const {
    if (status != Status::ok)
      throw Error("Lytikos' " + solver + " failed: " + to_string(status) + ": " + cause);
  }
};

/// Returns the `report` of a direct solve, as `inaccurate` if its residual exceeds `tolerance`.
inline NamedReport within(double tolerance, NamedReport report) {
  if (report.status != Status::ok || report.residual <= tolerance) return report;
  report.status = Status::inaccurate;
  report.cause =
      "the residual is " + two_digits(report.residual) + ", since the matrix is ill-conditioned";
  return report;
}

}  // namespace lytikos::trilinos
