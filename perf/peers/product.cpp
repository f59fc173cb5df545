// The distributed product of two square matrices.
#include <lytikos/dense/products.hpp>

#include "drivers/dense/generated.hpp"
#include "drivers/dense/residual.hpp"
#include "drivers/frame/program.hpp"
#include "drivers/frame/report.hpp"
#include "perf/peers/timing.hpp"

using namespace lytikos;
using namespace lytikos::drivers;

namespace {

template <class Scalar>
Status time_product(const Communicator& world, const Options& options) {
  const DefaultExecution exec;
  const auto op = [&](const char* name) { return options.flag(name) ? Op::transpose : Op::plain; };
  const Op op_a = op("transpose-a"), op_b = op("transpose-b");
  const ProcessGrid grid(world);
  const Index order = options.integer("n", 1, INT32_MAX);
  double seconds = 0, error = 0;
  for (const Index n : {smaller<Index>(order, 1024), order}) {  // the first warms up
    DenseMatrix<Scalar> a(grid, n, n), b(grid, n, n), c(grid, n, n), v(grid, n, 1), w(grid, n, 1);
    a.fill(RandomEntries<Scalar>{});
    b.fill(RandomEntries<Scalar>{n});
    const Work product = [&] {
      gemm(exec, op_a, op_b, 1, a, b, 0, c, {Kernels::automatic, options.flag("gemm3m")});
    };
    seconds = seconds_of<Scalar, DefaultExecution>(world, product, false, {}, {});

    // C v − op(A) op(B) v, whose terms each have a size of about n / 40.
    v.fill(RandomEntries<Scalar>{2 * n});
    multiply<Scalar>(exec, b, v, w, {1, 0, Structure::general, op_b});
    multiply<Scalar>(exec, a, w, w, {1, 0, Structure::general, op_a});
    multiply<Scalar>(exec, c, v, w, {1, -1});
    error = column_maxima<Scalar>(exec, w)[0] / (unit_roundoff<Scalar> * n * std::sqrt(n));
  }
  const double flops = (is_complex<Scalar> ? 8 : 2) * std::pow(order, 3);
  Report report;
  report.add("status", judge(error)).add("seconds", seconds).add("gflops", 1e-9 * flops / seconds);
  report.add("error", error).print(world, options);
  return judge(error);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<Option> known{{"n", "N", "4000", "The order of the matrices"},
                                  {"transpose-a", "", "", "Of the left one"},
                                  {"transpose-b", "", "", "Of the right one"},
                                  {"gemm3m", "", "", "Three real products for a complex one"}};
  return run_program(argc, argv, "peer-product",
                     {{"d", "In double", known, time_product<double>},
                      {"z", "In complex double", known, time_product<Kokkos::complex<double>>}});
}
