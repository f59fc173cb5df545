// Saves dense factors in HDF5, and reads them back on any process grid, blocking and backend. No
// rank holds more than one block row of the file besides its own entries.
#pragma once

#include <lytikos/dense/refined.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// The extensions that a factor file may have.
inline const std::vector<std::string> factor_extensions{".h5"};

/// What a factor file holds besides the entries of the factors.
struct FactorSummary {
  Factorization kind = Factorization::lu;
  /// Whether the entries are complex.
  bool complex = false;
  /// Whether the entries are in single precision.
  bool single = false;
  Index rows = 0;
  Index columns = 0;
  /// The 1-norm of the matrix that was factored, which is R A C if there are `scales`.
  double norm = 0;
  /// The value of log |det| for the matrix that was factored, which is R A C if there are `scales`.
  double log_determinant = 0;
  /// The 1-norm of the unscaled A.
  double unscaled_norm = 0;
  /// The row swaps of LU, as `Factor::pivots()` returns them.
  std::vector<Index> pivots = {};
  /// The scalings R and C. They are empty if A was not scaled.
  Equilibration scales = {};
  /// One checksum for each row of the factors.
  std::vector<std::uint64_t> checksums = {};
};

/// Throws `InvalidArgument` if this build has no HDF5, so that a program can fail before it starts
/// its work. `path` names the file in the message. The call does not communicate.
void require_factor_files(const std::string& path);

/// Writes a factor and its scalings, such as those of `RefinedSolver::factor`, to an HDF5 file. The
/// call is collective.
///
/// Throws `InvalidArgument` if the factorization failed, if `file` was opened on other ranks than
/// the factor's, if the build has no HDF5, or if the file cannot be written.
template <class Scalar>
void write_factor(const OutputFile& file, const ScaledFactor<Scalar>& scaled);

/// Writes the result of `lu` or `cholesky` to an HDF5 file without scalings. The call is
/// collective, and throws as the overload for a `ScaledFactor` does.
template <class Scalar>
void write_factor(const OutputFile& file, const Factor<Scalar>& factor) {
  write_factor(file, ScaledFactor<Scalar>{factor.view(), {}, factor.norm()});
}

/// Reads a factor that `write_factor` saved, on any process grid, blocking and backend.
class FactorFile {
 public:
  /// Opens the file and reads only its summary. The call is collective.
  ///
  /// Throws `InvalidArgument`, with the cause, if the file is truncated or damaged, has a newer
  /// format, or holds another factorization than `kind`. It also throws if the build has no HDF5.
  FactorFile(const Communicator& comm, std::string path, Factorization kind);

  const std::string& path() const { return path_; }
  const FactorSummary& summary() const { return summary_; }

  /// Reads the factor and its scalings onto `grid`, for use in a `RefinedSolver`. `Scalar` must
  /// have the file's precision, and may be complex if the file is real. Only `kernels` and `gemm3m`
  /// of the `options` are used. The call is collective.
  ///
  /// Throws `InvalidArgument` if `Scalar` does not suit the file, or if the file is damaged or has
  /// changed since it was opened.
  template <class Scalar>
  ScaledFactor<Scalar> read_scaled(const ProcessGrid& grid, Blocking blocking = {},
                                   const FactorOptions& options = {}) const;

  /// Reads a factor that was saved without scalings, as a plain `Factor` is. The arguments are
  /// those of `read_scaled`. Throws `InvalidArgument` if the file has scalings, and wherever
  /// `read_scaled` throws. The call is collective.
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
