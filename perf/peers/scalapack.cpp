#include <array>

#include "perf/peers/dense_contest.hpp"

extern "C" {
int Csys2blacs_handle(MPI_Comm comm);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridexit(int context);
void pdgesv_(const int* n, const int* nrhs, double* a, const int* i, const int* j,
             const int* layout, int* pivots, double* b, const int* ib, const int* jb,
             const int* b_layout, int* info);
void pdpotrf_(const char* triangle, const int* n, double* a, const int* i, const int* j,
              const int* layout, int* info, std::size_t triangle_length);
void pdgetrf_(const int* m, const int* n, double* a, const int* i, const int* j, const int* layout,
              int* pivots, int* info);
void pdgetri_(const int* n, double* a, const int* i, const int* j, const int* layout,
              const int* pivots, double* work, const int* length, int* integers,
              const int* integer_length, int* info);
void pdpotri_(const char* triangle, const int* n, double* a, const int* i, const int* j,
              const int* layout, int* info, std::size_t triangle_length);
void pdpotrs_(const char* triangle, const int* n, const int* nrhs, const double* a, const int* i,
              const int* j, const int* layout, double* b, const int* ib, const int* jb,
              const int* b_layout, int* info, std::size_t triangle_length);
}

using namespace lytikos;
using namespace lytikos::drivers;

namespace {

std::array<int, 9> descriptor(const MatrixOn<double, HostExecution>& matrix, int context) {
  const int rows = static_cast<int>(matrix.rows()), columns = static_cast<int>(matrix.columns());
  const int block = static_cast<int>(matrix.distribution().rows().block);
  return {1, context, rows, columns, block, block, 0, 0, static_cast<int>(matrix.tile().stride)};
}

void solve_with_scalapack(Contest<HostExecution>& contest,
                          const std::function<void(const Work&)>& time) {
  const ProcessGrid& grid = contest.a.grid();
  int context = Csys2blacs_handle(MPI_COMM_WORLD);
  Cblacs_gridinit(&context, "Row", grid.rows(), grid.columns());
  const auto a_layout = descriptor(contest.a, context), x_layout = descriptor(contest.x, context);
  double *a = contest.a.tile().data, *x = contest.x.tile().data;
  const int n = static_cast<int>(contest.a.rows()), one = 1;
  const char* triangle = contest.triangle();
  std::vector<int> pivots(n + contest.a.distribution().rows().block);
  int info = 0;  // a failure shows in the residual
  const int* layout = a_layout.data();
  const bool lu = contest.kind == Factorization::lu;
  if (lu && contest.inverts()) {
    pdgetrf_(&n, &n, a, &one, &one, layout, pivots.data(), &info);
    std::vector<double> work(1);
    std::vector<int> integers(1);
    const auto invert = [&](int length, int integer_length) {
      pdgetri_(&n, a, &one, &one, layout, pivots.data(), work.data(), &length, integers.data(),
               &integer_length, &info);
    };
    invert(-1, -1);
    work.resize(static_cast<std::size_t>(work[0]));
    integers.resize(integers[0]);
    time([&] { invert(static_cast<int>(work.size()), static_cast<int>(integers.size())); });
  } else if (contest.inverts()) {
    pdpotrf_(triangle, &n, a, &one, &one, layout, &info, 1);
    time([&] { pdpotri_(triangle, &n, a, &one, &one, layout, &info, 1); });
  } else {
    time([&] {
      if (lu)
        return pdgesv_(&n, &one, a, &one, &one, layout, pivots.data(), x, &one, &one,
                       x_layout.data(), &info);
      pdpotrf_(triangle, &n, a, &one, &one, layout, &info, 1);
      pdpotrs_(triangle, &n, &one, a, &one, &one, layout, x, &one, &one, x_layout.data(), &info, 1);
    });
  }
  Cblacs_gridexit(context);
}

}  // namespace

int main(int argc, char** argv) {
  return run_contestant<HostExecution>(argc, argv, "peer-scalapack", solve_with_scalapack);
}
