// What the peers of `lytikos helmholtz --stencil=7` share: its problem, and its way to report.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/sparse/models.hpp>
#include <lytikos/sparse/wavefield.hpp>

#include "drivers/frame/program.hpp"
#include "drivers/frame/report.hpp"

namespace lytikos::perf {

using Complex = Kokkos::complex<double>;

inline std::vector<drivers::Option> helmholtz_peer_options() {
  return {{"n", "N", "64", "The grid, with the absorbing layer"},
          {"model", "uniform|wedge|sphere", "uniform", "The built-in model"},
          {"method", "bicg|cocg", "bicg", "The Krylov method"},
          {"preconditioner", "none", "none", "There is no other"},
          {"tolerance", "T", "1e-6", "The relative residual"},
          {"max-iterations", "COUNT", "20000", "With --tolerance=0, exactly so many"}};
}

inline ModelProblem problem_of(const drivers::Options& options, const Slabs& slabs) {
  ModelOptions classic;
  classic.stencil = 7;
  return make_model(options.choice<Model>("model", {{"uniform", Model::uniform},
                                                    {"wedge", Model::wedge},
                                                    {"sphere", Model::sphere}}),
                    slabs.grid(), classic);
}

/// This rank's rows of Lytikos' own matrix and right-hand side, on the host.
class HelmholtzSystem {
 public:
  HelmholtzSystem(const Communicator& world, const drivers::Options& options)
      : n_(options.integer("n", 1, 1200)), slabs_(world, {n_, n_, n_}) {
    options.choice<bool>("preconditioner", {{"none", true}});
    const ModelProblem problem = problem_of(options, slabs_);
    const HostExecution exec;
    const HelmholtzOperator<Complex, HostExecution> H(exec, slabs_, problem.medium,
                                                      problem.frequency);
    b = H.make_vector(exec);
    row_sums_ = H.make_vector(exec);
    Kokkos::deep_copy(b, Complex(1));
    H.apply(exec, b, row_sums_);
    Wavefield(H).radiate(exec, {{problem.source}}, b);
  }

  const Slabs& slabs() const { return slabs_; }
  Index order() const { return n_ * n_ * n_; }
  Range rows() const { return {slabs_.planes().begin * n_ * n_, slabs_.planes().end * n_ * n_}; }

  /// Calls put(column, value) for the entries of a row, from left to right.
  template <class Put>
  void for_each_in_row(Index row, const Put& put) const {
    std::vector<Index> columns{row};
    for (const Index stride : {Index{1}, n_, n_ * n_}) {
      if (row / stride % n_ > 0) columns.insert(columns.begin(), row - stride);
      if (row / stride % n_ < n_ - 1) columns.push_back(row + stride);
    }
    const Complex diagonal = row_sums_(row - rows().begin) + (columns.size() - 1.0);
    for (const Index column : columns) put(column, column == row ? diagonal : Complex(-1));
  }

  Array<Complex, HostExecution> b;

 private:
  Index n_;
  Slabs slabs_;
  Array<Complex, HostExecution> row_sums_;
};

inline Status report_solve(const Communicator& world, const drivers::Options& options,
                           Index iterations, double seconds, double residual,
                           drivers::Report report = {}) {
  const Status status = residual <= options.real("tolerance") ? Status::ok : Status::not_converged;
  report.add("status", status)
      .add("iterations", iterations)
      .add("seconds", seconds)
      .add("residual", residual)
      .print(world, options);
  return status;
}

}  // namespace lytikos::perf
