// Gaussian-process regression. It fits a kernel's amplitude, length and noise to scattered data by
// the gradient of the likelihood, and then predicts, with error bars.
#include <array>
#include <cstdio>

#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/host_copy.hpp>
#include <lytikos/dense/products.hpp>

using lytikos::Index;
using lytikos::Op;
using Matrix = lytikos::DenseMatrix<double>;

/// The sites up to n have data, and those that follow are to be predicted.
constexpr Index n = 500, predictions = 40;

KOKKOS_INLINE_FUNCTION double fraction(double x) { return x - double(Index(x)); }

/// They cover the unit square evenly.
struct Site {
  double x, y;
  KOKKOS_FUNCTION explicit Site(Index i)
      : x(fraction(0.7548776662466927 * double(i))), y(fraction(0.5698402909980532 * double(i))) {}
  KOKKOS_FUNCTION double truth() const { return lytikos::math::sin(7 * x * (1 + y)) + y; }
};

/// With noise that is uniform, and has a standard deviation of 0.1.
struct Observations {
  KOKKOS_FUNCTION double operator()(Index i, Index) const {
    return Site(i).truth() + 0.2 * 1.7320508075688772 * (double(i * i * i % 1019) / 1018 - 0.5);
  }
};

enum Parameter { amplitude, length, noise, none };
/// Their logarithms, by which the likelihood is derived.
using Parameters = std::array<double, 3>;

/// The squared-exponential kernel between the data's sites and those from `first` on, or its
/// derivative by a parameter.
struct Kernel {
  double variance, scale, noise_variance;
  Parameter derivative;
  Index first;

  explicit Kernel(const Parameters& logs, Parameter derivative = none, Index first = 0)
      : variance(std::exp(2 * logs[amplitude])),
        scale(std::exp(-2 * logs[length])),
        noise_variance(std::exp(2 * logs[noise])),
        derivative(derivative),
        first(first) {}

  KOKKOS_FUNCTION double operator()(Index i, Index j) const {
    const Site a(i), b(first + j);
    const double square = scale * ((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
    const double signal = variance * lytikos::math::exp(-square / 2);
    const double white = i == first + j ? noise_variance : 0;
    if (derivative == none) return signal + white;
    return derivative == amplitude ? 2 * signal
           : derivative == length  ? square * signal
                                   : 2 * white;
  }
};

class Regression {
 public:
  explicit Regression(const lytikos::ProcessGrid& grid)
      : k(grid, n, n), slope(grid, n, n), y(grid, n, 1), weights(grid, n, 1) {
    y.fill(Observations{});
  }

  /// log p(y) = -(yᵀ K⁻¹ y + log det K + n log 2π) / 2, whose derivative is
  /// trace((w wᵀ - K⁻¹) K') / 2 for the weights w = K⁻¹ y.
  double likelihood(const Parameters& logs, Parameters& gradient) {
    auto factor = fit(logs);
    const double value =
        -(dot(exec, y, weights) + factor.log_determinant() + n * std::log(2 * M_PI)) / 2;
    Matrix inverse = std::move(factor).inverse(exec);
    gemm(exec, Op::plain, Op::transpose, 1, weights, weights, -1, inverse);
    for (const Parameter each : {amplitude, length, noise}) {
      slope.fill(exec, Kernel(logs, each));
      gradient[each] = dot(exec, inverse, slope) / 2;
    }
    return value;
  }

  /// The means Cᵀ w and the variances σ² - diag(Cᵀ K⁻¹ C), for the covariances C with the new
  /// sites.
  void predict(const Parameters& logs, std::vector<double>& means, std::vector<double>& variances) {
    const auto factor = fit(logs);
    Matrix cross(k.grid(), n, predictions), mean(k.grid(), predictions, 1);
    Matrix explained(k.grid(), predictions, predictions);
    cross.fill(exec, Kernel(logs, none, n));
    gemm(exec, Op::transpose, Op::plain, 1, cross, weights, 0, mean);
    factor.solve_lower(exec, cross);
    herk(exec, Op::transpose, -1, cross, 0, explained);
    variances = diagonal(exec, explained);
    for (double& variance : variances) variance += Kernel(logs).variance;
    const Kokkos::View<double**, Kokkos::HostSpace> whole("means", predictions, 1);
    lytikos::gather<double>(exec, mean, whole, 0);
    means.assign(whole.data(), whole.data() + predictions);
  }

 private:
  /// If rounding leaves K indefinite, the solve throws.
  lytikos::Factor<double> fit(const Parameters& logs) {
    k.fill(exec, Kernel(logs));
    auto factor = lytikos::cholesky(exec, k.view());
    add(exec, Op::plain, 1, y, 0, weights);
    factor.solve(exec, weights);
    return factor;
  }

  Kokkos::DefaultExecutionSpace exec;
  Matrix k, slope, y, weights;
};

bool solve(MPI_Comm comm) {
  const lytikos::ProcessGrid grid(comm);
  const bool prints = grid.all().rank() == 0;
  Regression regression(grid);

  // Each parameter steps uphill, further while its slope keeps its sign, and less once that turns.
  Parameters logs{0, -1, -1}, steps{0.2, 0.2, 0.2}, gradient{}, before{};
  for (int round = 0; round <= 24; ++round) {
    for (int i = 0; i < 3 && round > 0; ++i) {
      steps[i] *= gradient[i] * std::exchange(before[i], gradient[i]) < 0 ? 0.5 : 1.2;
      logs[i] += std::copysign(steps[i], gradient[i]);
    }
    const double value = regression.likelihood(logs, gradient);
    if (!prints || round % 8 != 0) continue;
    std::printf("logarithms %.15g %.15g %.15g likelihood %.12g gradient %.12g %.12g %.12g\n",
                logs[0], logs[1], logs[2], value, gradient[0], gradient[1], gradient[2]);
  }

  std::vector<double> means, variances;
  regression.predict(logs, means, variances);
  if (!prints) return true;
  Index covered = 0;
  for (Index i = 0; i < predictions; ++i) {
    const double truth = Site(n + i).truth(), deviation = std::sqrt(variances[i]);
    std::printf("predicted %.12g +- %.12g for %.4f\n", means[i], deviation, truth);
    covered += std::abs(means[i] - truth) < 3 * deviation ? 1 : 0;
  }
  return std::abs(std::exp(logs[noise]) - 0.1) < 0.01 && covered >= predictions - 2;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool solved = solve(MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return solved ? 0 : 1;
}
