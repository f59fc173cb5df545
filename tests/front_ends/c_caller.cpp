#include <sstream>

#include <lytikos.h>

#include <lytikos/core/status.hpp>

#include "tests/front_ends/caller.hpp"

namespace lytikos::test {
namespace {

Answer answer_with(lytikos_status status, const std::vector<double>& x) {
  Answer answer{status == LYTIKOS_INVALID_ARGUMENT ? "refused"
                : status == LYTIKOS_OUT_OF_MEMORY  ? "out-of-memory"
                : status == LYTIKOS_ERROR          ? "error"
                                                   : to_string(static_cast<Status>(status)),
                {},
                x};
  std::istringstream lines(lytikos_message());
  for (std::string line; std::getline(lines, line);) answer.messages.push_back(line);
  return answer;
}

Answer dense_in_c(const Problem& problem) {
  const int n = problem.rows;
  std::vector<double> a(problem.values.size()), x = problem.b;
  for (int at = 0; at < n * n; ++at) a[at] = problem.values[at % n * n + at / n];
  const lytikos_matrix matrix{LYTIKOS_DOUBLE, n, n, 64, a.data(), n, 0, 0, 0},
      b{LYTIKOS_DOUBLE, n, 1, 64, x.data(), n, 0, 0, 0};

  lytikos_grid* grid = nullptr;
  lytikos_factor* factor = nullptr;
  lytikos_status status = lytikos_grid_create(MPI_COMM_WORLD, 0, 0, nullptr, &grid);
  const auto factorize = problem.task == "lu" ? lytikos_lu : lytikos_cholesky;
  if (status == LYTIKOS_OK) status = factorize(grid, &matrix, nullptr, &factor);
  if (status == LYTIKOS_OK) status = lytikos_solve(factor, LYTIKOS_PLAIN, &b);
  lytikos_factor_destroy(factor);
  lytikos_grid_destroy(grid);
  return answer_with(status, x);
}

Answer waves_in_c(const Problem& problem) {
  const lytikos_model model{
      2, {problem.rows, problem.columns}, {20, 20}, {}, problem.values.data(), 0, nullptr, nullptr};
  const lytikos_survey survey{1, problem.source.data(), 1, problem.receiver.data(),
                              problem.is_plane_wave};
  const std::string options = (problem.ppw ? "ppw=" + std::to_string(*problem.ppw) : "") +
                              (problem.has_free_top ? " free_surface=zmin" : "") +
                              (problem.asks_for_scattered_field ? " field=scattered" : "");
  std::vector<double> u(2);
  lytikos_helmholtz* waves = nullptr;
  lytikos_status status =
      lytikos_helmholtz_create(MPI_COMM_WORLD, &model, problem.frequency, options.c_str(), &waves);
  if (status == LYTIKOS_OK) status = lytikos_helmholtz_solve(waves, &survey, u.data(), nullptr);
  lytikos_helmholtz_destroy(waves);
  return answer_with(status, u);
}

std::optional<Answer> solve_in_c(const Problem& problem) {
  if (problem.task == "sparse") return {};
  return problem.task == "helmholtz" ? waves_in_c(problem) : dense_in_c(problem);
}

[[maybe_unused]] const bool has_c_caller = callers.emplace("C", solve_in_c).second;

}  // namespace
}  // namespace lytikos::test
