// The choice between a factor and an iteration. The cost model prices the factor. No model knows
// how an iteration will converge, so a few steps on a random right-hand side are extrapolated.
#include <lytikos/comm/machine.hpp>
#include <lytikos/sparse/sparse_solver.hpp>

#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class SparseSolver<Scalar, Exec>::State {
 public:
  using Matrix = SparseMatrix<Scalar, Exec>;

  State(const Exec& exec, const Matrix& A, SparseOptions options,
        const Operator<Scalar, Exec>* preconditioner)
      : A_(A), options_(std::move(options)), preconditioner_(preconditioner) {
    A.comm().require_same("the solver's options", options_.method.value_or(Method::gmres),
                          options_.method.has_value(), options_.jacobi, options_.right_hand_sides,
                          preconditioner != nullptr);
    require(!preconditioner || options_.method != Method::direct,
            "the direct method takes no preconditioner");
    A.comm().collectively([&] { options_.krylov.check(); });
    prepare(exec);
  }

  Method method() const { return is_factored_ ? Method::direct : iterative_method(); }

  void replace(const Exec& exec, const Matrix& A) {
    if (!is_factored_) {
      direct_.reset();
      A_ = A;
      return prepare(exec);
    }
    static_cast<void>(direct_->factor(exec, A));
    A_ = A;
  }

  DirectSolver<Scalar, Exec>& factor(const Exec& exec) {
    require(options_.method.value_or(Method::direct) == Method::direct,
            "this needs a factor, and so " + the_setting("method=direct") + " or " +
                the_setting("method=auto"));
    if (!direct_) analyse(exec);
    // Each solve reports a failure.
    if (!is_factored_) static_cast<void>(direct_->factor(exec, A_));
    is_factored_ = true;
    return *direct_;
  }

  std::vector<KrylovReport> solve(const Exec& exec, const ConstVector& b, const Vector& x,
                                  Index columns, Op op) {
    const Index n = A_.local_size();
    A_.comm().require_same("the number of columns and the transposition", columns, op);
    A_.comm().collectively([&] {
      require(columns >= 0 && static_cast<Index>(b.size()) == n * columns && b.size() == x.size(),
              sentence("b and x must each hold ", columns, " columns of this rank's ", n, " rows"));
    });
    if (op != Op::plain) factor(exec);
    std::vector<KrylovReport> reports;
    std::optional<KrylovReport> stalled;
    for (Index j = 0; j < columns && !is_factored_; ++j) {
      KrylovReport report =
          iterate(exec, ConstVector(b.data() + j * n, n), Vector(x.data() + j * n, n));
      if (is_factored_) stalled = std::move(report);
      else reports.push_back(std::move(report));
    }
    const auto done = static_cast<Index>(reports.size()), left = columns - done;
    if (left == 0) return reports;
    for (KrylovReport& report : direct_->solve(exec, ConstVector(b.data() + done * n, left * n),
                                               Vector(x.data() + done * n, left * n), left, op))
      reports.push_back(std::move(report));
    if (stalled) {
      reports[done].notes.push_back(sentence(to_string(iterative_method()),
                                             " had not converged after ", stalled->iterations,
                                             " iterations, so the matrix was factored"));
      reports[done].restarts.push_back({stalled->iterations, stalled->status, Method::direct});
    }
    return reports;
  }

 private:
  Method iterative_method() const {
    if (options_.method && options_.method != Method::direct) return *options_.method;
    return preconditioner_ ? Method::gmres : A_.is_symmetric() ? Method::cocg : Method::bicg;
  }
  /// A tolerance of zero asks for a number of iterations.
  bool is_free_to_choose() const { return !options_.method && options_.krylov.tolerance > 0; }

  void prepare(const Exec& exec) {
    if (const auto& place = A_.asymmetry(); place && method() == Method::cocg) {
      throw InvalidArgument(sentence("the matrix is not symmetric: row ", (*place)[0] + 1,
                                     ", column ", (*place)[1] + 1,
                                     " differs from its mirror image (counted from 1); COCG needs "
                                     "a symmetric matrix, and bicg and bicgstab take any"));
    }
    cannot_factor_ = false;
    budget_ = options_.krylov.max_iterations;
    if (options_.method == Method::direct) return static_cast<void>(factor(exec));
    if (options_.jacobi && !preconditioner_) jacobi_.emplace(exec, A_);
    if (is_free_to_choose() && jacobi_ && is_factor_quicker(exec)) try_to_factor(exec);
  }

  void analyse(const Exec& exec) {
    direct_.emplace(
        exec, A_,
        DirectOptions{options_.ordering, options_.mixed, options_.krylov.estimates_error,
                      options_.krylov.progress, options_.compression});
  }

  /// A caller who asks for no estimate may have a singular matrix, which only an iteration can
  /// solve.
  void try_to_factor(const Exec& exec) {
    try {
      const DirectSolver<Scalar, Exec>& direct = factor(exec);
      cannot_factor_ = !options_.krylov.estimates_error && direct.is_nearly_singular();
    } catch (const OutOfMemory&) {
      cannot_factor_ = true;
    }
    if (!cannot_factor_) return;
    is_factored_ = false;
    direct_.reset();
  }

  double step_seconds() const {
    const Communicator& comm = A_.comm();
    const Machine machine = machine_of(comm, is_device<Exec>);
    const double products = iterative_method() == Method::cocg ? 1 : 2;
    const double bytes =
        products * ((sizeof(Scalar) + 4.0) * A_.entry_count() + 14.0 * sizeof(Scalar) * A_.order());
    return comm.max(bytes / comm.size() / machine.processor.memory_bandwidth +
                    8 * machine.processor.launch_latency +
                    2 * machine.reduction_seconds(comm.size(), 40));
  }

  /// Returns the time of a factor and of the expected solves, or infinity if that does not fit.
  double direct_seconds(const Exec& exec) {
    try {
      if (!direct_ && !cannot_factor_) analyse(exec);
    } catch (const OutOfMemory&) {
      cannot_factor_ = true;
    }
    if (cannot_factor_) return infinity;
    const DirectForecast& forecast = direct_->forecast();
    return forecast.factor_seconds + forecast.solve_seconds * (1 + options_.right_hand_sides / 4.0);
  }

  /// Returns the iterations that the tolerance would take, at the rate of a trial's second half.
  double predicted_iterations(const Exec& exec) const {
    constexpr Index steps = 60;
    const Vector b = A_.make_vector(exec), x = A_.make_vector(exec);
    Vectors<Scalar, Exec>::randomize(exec, A_.rows().begin, b);
    KrylovOptions trial{options_.krylov.tolerance, steps};
    trial.estimates_error = false;
    const KrylovReport report = Krylov{iterative_method()}(exec, A_, *jacobi_, b, x, trial);
    if (report) return static_cast<double>(report.iterations);
    if (static_cast<Index>(report.history.size()) <= steps) return infinity;
    const auto least_after = [&](Index count) {
      return *std::min_element(report.history.begin(), report.history.begin() + count + 1);
    };
    const double gain = std::log(least_after(steps / 2) / least_after(steps));
    return gain > 0 ? steps + steps / 2.0 * std::log(least_after(steps) / trial.tolerance) / gain
                    : infinity;
  }

  bool is_factor_quicker(const Exec& exec) {
    // Nobody waits for a shorter time, and the factor gives every digit.
    constexpr double moment = 0.05;
    const double analysis_seconds = 3e-8 * A_.entry_count() + 2e-6 * A_.order();
    if (analysis_seconds < moment && direct_seconds(exec) < moment) return true;
    const double iterations = predicted_iterations(exec),
                 solves = options_.right_hand_sides + options_.krylov.estimates_error;
    const double seconds = solves * iterations * step_seconds();
    budget_ = std::llround(smaller(3 * iterations + 100, static_cast<double>(budget_)));
    return (direct_ || seconds > analysis_seconds) && direct_seconds(exec) < seconds;
  }

  KrylovReport run_krylov(const Exec& exec, const ConstVector& b, const Vector& x,
                          Index iterations) const {
    KrylovOptions options = options_.krylov;
    options.max_iterations = iterations;
    const Krylov krylov{iterative_method()};
    if (preconditioner_) return krylov(exec, A_, *preconditioner_, b, x, options);
    if (!jacobi_) return krylov(exec, A_, b, x, options);
    KrylovReport report = krylov(exec, A_, *jacobi_, b, x, options);
    if (jacobi_->unscaled_rows() > 0) {
      report.notes.push_back(sentence("the diagonal is zero in ", jacobi_->unscaled_rows(),
                                      " rows, which Jacobi leaves unscaled"));
    }
    return report;
  }

  /// An iteration that overruns its prediction goes on until it has cost as much as a factor.
  KrylovReport iterate(const Exec& exec, const ConstVector& b, const Vector& x) {
    const Index most = options_.krylov.max_iterations;
    KrylovReport report = run_krylov(exec, b, x, cannot_factor_ ? most : budget_);
    const auto go_on_to = [&](double iterations) {
      const auto more = std::llround(smaller<double>(iterations, most)) - report.iterations;
      if (report.status != Status::not_converged || more <= 0) return;
      KrylovReport later = run_krylov(exec, b, x, more);
      budget_ = later.iterations += report.iterations;
      budget_ = smaller(2 * budget_, most);
      later.seconds += report.seconds;
      later.history.insert(later.history.begin(), report.history.begin(), report.history.end() - 1);
      std::swap(report, later);
    };
    if (report || report.status == Status::not_finite || !is_free_to_choose()) return report;
    go_on_to(direct_seconds(exec) / step_seconds());
    if (!report && !cannot_factor_) try_to_factor(exec);
    if (!is_factored_) go_on_to(infinity);
    return report;
  }

  Matrix A_;
  SparseOptions options_;
  const Operator<Scalar, Exec>* preconditioner_;
  std::optional<Jacobi<Scalar, Exec>> jacobi_;
  std::optional<DirectSolver<Scalar, Exec>> direct_;
  bool is_factored_ = false, cannot_factor_ = false;
  /// The iterations after which a solve considers the factor.
  Index budget_ = 0;
};

template <class Scalar, class Exec>
SparseSolver<Scalar, Exec>::SparseSolver(const Exec& exec, const SparseMatrix<Scalar, Exec>& A,
                                         const SparseOptions& options,
                                         const Operator<Scalar, Exec>* preconditioner)
    : state_(std::make_shared<State>(exec, A, options, preconditioner)) {}

template <class Scalar, class Exec>
Method SparseSolver<Scalar, Exec>::method() const {
  return state_->method();
}

template <class Scalar, class Exec>
KrylovReport SparseSolver<Scalar, Exec>::solve(const Exec& exec, const ConstVector& b,
                                               const Vector& x) const {
  return state_->solve(exec, b, x, 1, Op::plain).front();
}

template <class Scalar, class Exec>
std::vector<KrylovReport> SparseSolver<Scalar, Exec>::solve_block(const Exec& exec,
                                                                  const ConstVector& b,
                                                                  const Vector& x, Index columns,
                                                                  Op op) const {
  return state_->solve(exec, b, x, columns, op);
}

template <class Scalar, class Exec>
void SparseSolver<Scalar, Exec>::refactor(const Exec& exec, const SparseMatrix<Scalar, Exec>& A) {
  state_->replace(exec, A);
}

template <class Scalar, class Exec>
const DirectSolver<Scalar, Exec>& SparseSolver<Scalar, Exec>::factor(const Exec& exec) const {
  return state_->factor(exec);
}

#define INSTANTIATE(Scalar, Exec) template class SparseSolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
