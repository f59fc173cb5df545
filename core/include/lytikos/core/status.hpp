#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lytikos {

/// The numerical outcome of a factorization or a solve. It is equal on every rank.
enum class Status {
  /// The answer can be used.
  ok,
  /// The matrix is singular to working precision.
  singular,
  /// Cholesky met a pivot that is not positive.
  not_positive_definite,
  /// The input or the result holds a NaN or an infinity.
  not_finite,
  /// An iterative method broke down and could not continue.
  breakdown,
  /// An iterative method stopped before it reached its tolerance.
  not_converged,
  /// The method finished, but its answer is not accurate enough to be used.
  inaccurate
};

/// Returns the name of `status` with hyphens, such as "not-positive-definite".
const char* to_string(Status status);

/// What a caller should know about an answer that can be used. Each warning is one sentence, and is
/// equal on every rank. `spell_settings` rewrites the settings that a warning names.
using Warnings = std::vector<std::string>;

/// A callback that is called now and then with the fraction of the work that is done, from 0 to 1.
/// It must not throw or communicate.
using ProgressCallback = std::function<void(double share)>;

}  // namespace lytikos
