// Lytikos as a library, for what the program has no option for: --copies, and an inverse alone.
#include <lytikos/dense/factor.hpp>

#include "perf/peers/dense_contest.hpp"

using namespace lytikos;
using namespace lytikos::drivers;

namespace {

void solve_with_library(Contest<DefaultExecution>& contest,
                        const std::function<void(const Work&)>& time) {
  const DefaultExecution exec;
  const auto factor = [&] { return Factor<double>::of(exec, contest.kind, contest.a.view()); };
  if (!contest.inverts()) return time([&] { factor().solve(exec, contest.x); });
  Factor<double> factors = factor();
  time([&] { contest.a = std::move(factors).inverse(exec); });
}

}  // namespace

int main(int argc, char** argv) {
  return run_contestant<DefaultExecution>(argc, argv, "peer-library", solve_with_library);
}
