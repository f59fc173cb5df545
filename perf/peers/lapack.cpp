#include "perf/peers/lapack.hpp"

#include "perf/peers/dense_contest.hpp"

using namespace lytikos;
using namespace lytikos::drivers;

namespace {

void solve_with_lapack(Contest<HostExecution>& contest,
                       const std::function<void(const Work&)>& time) {
  require(contest.a.grid().all().size() == 1, "LAPACK runs on one rank");
  require(!contest.inverts(), "this peer does not invert");
  const Tile<double> a = contest.a.tile(), x = contest.x.tile();
  const int n = static_cast<int>(a.rows), stride = static_cast<int>(a.stride), one = 1;
  const char* triangle = contest.triangle();
  std::vector<int> pivots(n);
  int info = 0;  // a failure shows in the residual
  time([&] {
    if (contest.kind == Factorization::lu) {
      dgetrf_(&n, &n, a.data, &stride, pivots.data(), &info);
      dgetrs_("N", &n, &one, a.data, &stride, pivots.data(), x.data, &n, &info, 1);
    } else {
      dpotrf_(triangle, &n, a.data, &stride, &info, 1);
      dpotrs_(triangle, &n, &one, a.data, &stride, x.data, &n, &info, 1);
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  return run_contestant<HostExecution>(argc, argv, "peer-lapack", solve_with_lapack);
}
