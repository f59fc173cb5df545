#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lytikos {

/// The numerical outcome of a factorization or a solve, equal on every rank.
enum class Status {
  ok,
  singular,
  not_positive_definite,
  not_finite,
  breakdown,
  not_converged,
  inaccurate
};

/// The name with hyphens, as in "not-positive-definite".
const char* to_string(Status status);

/// What a caller should know of an answer that can be used. Each warning is one sentence, and is
/// equal on every rank. core/message.hpp says how a warning names a setting.
using Warnings = std::vector<std::string>;

/// Hears, now and then, what share of the work is done. It must not throw or communicate.
using ProgressCallback = std::function<void(double share)>;

}  // namespace lytikos
