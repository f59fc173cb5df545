#include "drivers/blas_check.hpp"

#include <filesystem>
#include <sstream>

#include <dlfcn.h>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/gemm.hpp>

#include "drivers/frame/program.hpp"

namespace lytikos::drivers {
namespace {

/// Distributions hide each BLAS behind the same link.
std::string file_of_gemm() {
  Dl_info home{};
  void* gemm = dlsym(RTLD_DEFAULT, "dgemm_");
  if (gemm == nullptr || dladdr(gemm, &home) == 0) return "none that is shared";
  std::error_code unknown;
  const std::string file = std::filesystem::canonical(home.dli_fname, unknown);
  return unknown ? home.dli_fname : file;
}

/// In Gflop/s. The best of several short runs leaves out other load, and the waking of threads.
double best_rate(Index n, const std::function<void()>& product) {
  double least = HUGE_VAL;
  for (int run = 0; run < 8; ++run) {
    const double start = wall_time();
    product();
    least = smaller(least, wall_time() - start);
  }
  return 2e-9 * static_cast<double>(n * n * n) / least;
}

}  // namespace

void describe_host_blas(const Communicator& world, Report& report) {
  if (is_device<DefaultExecution>) return;
  constexpr Index n = 256;
  if (world.rank() == 0) {
    std::vector<double> operands(2 * n * n, 1);
    const auto a = Tile<double>::contiguous(operands.data(), n, n),
               c = Tile<double>::contiguous(&operands[n * n], n, n);
    double rate = 0;
    // On a busy node, threads hold each other up. No BLAS spreads the smaller product over any.
    for (const Index size : {n, Index{48}}) {
      const Range part{0, size};
      rate = larger(rate, best_rate(size, [&] {
                      gemm(HostExecution(), Op::plain, Op::plain, 1, a.at(part, part),
                           a.at(part, part), 1, c.at(part, part));
                      HostExecution().fence();
                    }));
    }
    const double plain_rate = best_rate(n, [&] {
      for (Index j = 0; j < n; ++j) {
        for (Index k = 0; k < n; ++k) {
          const double factor = a(k, j);
          for (Index i = 0; i < n; ++i) c(i, j) += a(i, k) * factor;
        }
      }
    });
    report.add("blas_file", file_of_gemm()).add("gemm_gflops", rate);
    // A tuned BLAS is several times as quick as three loops, and netlib's is those loops.
    std::ostringstream text;
    text.precision(2);
    text << "GEMM, from the library " << file_of_gemm() << ", reaches only " << rate
         << " Gflop/s, where plain loops reach " << plain_rate
         << ": a tuned BLAS, such as OpenBLAS, BLIS or MKL, makes the dense solvers many times as "
            "quick";
    if (rate < 1.5 * plain_rate && rate < 15) warn(world, text.str());
  }
  sleep_until_all_come(world.native());
}

}  // namespace lytikos::drivers
