// A caller solves one problem through one front end, with that front end's defaults.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lytikos::test {

struct Problem {
  /// "lu", "cholesky", "sparse" or "helmholtz".
  std::string task;
  /// A matrix, or the speeds of a 2D model whose spacing is 20. It is stored row by row.
  std::vector<double> values = {};
  int rows = 0, columns = 0;
  std::vector<double> b = {};

  double frequency = 0;
  /// Each has an x and a z. A plane wave's `source` is its direction.
  std::vector<double> source = {}, receiver = {};
  bool is_plane_wave = false;
  std::optional<double> ppw = {};
  bool has_free_top = false, asks_for_scattered_field = false;
};

struct Answer {
  /// The name of a Status, or "refused", or "out-of-memory".
  std::string status;
  /// The cause of a failure, or else the warnings.
  std::vector<std::string> messages = {};
  /// The solution, or the real and the imaginary part of the field at the receiver.
  std::vector<double> x = {};
};

/// It returns nothing if its front end has no such task.
using Caller = std::function<std::optional<Answer>(const Problem&)>;

/// Each caller's file adds it here, under the name of its language.
inline std::map<std::string, Caller> callers;

}  // namespace lytikos::test
