// Factors that outlive their run, in HDF5. A file opens on any grid, blocking and backend. No rank
// holds more than a block row of it besides its own entries. All calls are collective.
#pragma once

#include <lytikos/dense/refined.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

inline const std::vector<std::string> factor_extensions{".h5"};

/// What a file holds besides the entries of the factors.
struct FactorSummary {
  Factorization kind = Factorization::lu;
  bool complex = false;
  bool single = false;
  Index rows = 0;
  Index columns = 0;
  /// Of the matrix that was factored, which is R A C if there are scales.
  double norm = 0;
  double log_determinant = 0;
  /// ‖A‖₁.
  double unscaled_norm = 0;
  std::vector<Index> pivots = {};
  Equilibration scales = {};
  /// One for each row of the factors.
  std::vector<std::uint64_t> checksums = {};
};

/// Throws InvalidArgument if this build has no HDF5, so that a program can know before its work.
void require_factor_files(const std::string& path);

/// It refuses a factorization that failed.
template <class Scalar>
void write_factor(const OutputFile& file, const ScaledFactor<Scalar>& scaled);

template <class Scalar>
void write_factor(const OutputFile& file, const Factor<Scalar>& factor) {
  write_factor(file, ScaledFactor<Scalar>{factor.view(), {}, factor.norm()});
}

class FactorFile {
 public:
  /// Reads the summary alone. It refuses, with the cause, a file that is cut short or damaged, of a
  /// later format, or of another kind of factor.
  FactorFile(const Communicator& comm, std::string path, Factorization kind);

  const std::string& path() const { return path_; }
  const FactorSummary& summary() const { return summary_; }

  /// For a RefinedSolver. Scalar has the file's precision, and may be complex where that is real.
  /// Of the options, `kernels` and `gemm3m` count.
  template <class Scalar>
  ScaledFactor<Scalar> read_scaled(const ProcessGrid& grid, Blocking blocking = {},
                                   const FactorOptions& options = {}) const;

  /// The same for a file without scales, as that of a plain Factor is.
  template <class Scalar>
  Factor<Scalar> read(const ProcessGrid& grid, Blocking blocking = {},
                      const FactorOptions& options = {}) const {
    require(!summary_.scales, path_ +
                                  " holds a factor of the matrix with its rows and columns scaled: "
                                  "give read_scaled's result to a RefinedSolver");
    return read_scaled<Scalar>(grid, blocking, options).factor;
  }

 private:
  std::string path_;
  FactorSummary summary_;
};

}  // namespace lytikos::io
