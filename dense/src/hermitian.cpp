#include <algorithm>

#include <lytikos/core/message.hpp>
#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/hermitian.hpp>
#include <lytikos/dense/ldlt.hpp>

#include "dense/src/line_sums.hpp"
#include "dense/src/refine/scaling.hpp"

namespace lytikos {
namespace {

/// A host compares squares of this side, so that both triangles stay in its cache.
constexpr Index mirror_patch = 32;
/// The last digit that printf keeps by default.
constexpr double sixth_digit = 2e-5;

/// What the comparison of some entries has found.
struct MirrorFindings {
  Asymmetry worst{0, 0, 0, 0}, worst_on_diagonal{0, 0, 0, 0};
  /// Whether an entry above the diagonal is neither zero nor NaN.
  bool has_upper_triangle = false;
  /// Whether an entry below the diagonal is not real. It is known only without an upper triangle.
  bool is_complex_below = false;

  KOKKOS_FUNCTION static void keep_worse(Asymmetry& kept, const Asymmetry& other) {
    const bool comes_first =
        other.column < kept.column || (other.column == kept.column && other.row < kept.row);
    if (other.share > kept.share || (other.share == kept.share && comes_first)) kept = other;
  }
  KOKKOS_FUNCTION void add(const MirrorFindings& other) {
    keep_worse(worst, other.worst);
    keep_worse(worst_on_diagonal, other.worst_on_diagonal);
    has_upper_triangle = has_upper_triangle || other.has_upper_triangle;
    is_complex_below = is_complex_below || other.is_complex_below;
  }
};

/// Compares a patch of local columns, from the diagonal down, with its mirror image.
template <class Scalar>
struct CompareMirrors {
  Tile<Scalar> lower;
  /// The mirror image of lower(i, j) is upper[i * row_step + j * column_step].
  const Scalar* upper;
  Index row_step, column_step;
  BlockCyclic rows, columns;
  /// The global index of the first row and the first column.
  Index first;
  /// √|aᵢᵢ| for all rows.
  const double* roots;
  Index width;
  MirrorFindings* findings;
  bool conjugates;
  /// Whether the upper triangle is taken as zero.
  bool ignores_upper;

  /// Patches from both ends take turns, so that equal shares of them are equal work.
  KOKKOS_FUNCTION void operator()(Index turn) const {
    const Index patches = divide_up(lower.columns, width);
    const Index left = (turn % 2 == 0 ? turn / 2 : patches - 1 - turn / 2) * width;
    const Index right = smaller(left + width, lower.columns);
    MirrorFindings found;
    for (Index top = rows.local(columns.global(left)); top < lower.rows; top += mirror_patch) {
      const Index bottom = smaller(top + mirror_patch, lower.rows);
      for (Index j = left; j < right; ++j) {
        bool differs = !found.has_upper_triangle;
        for (Index i = top; i < bottom; ++i) differs |= lower(i, j) != mirror(i, j);
        for (Index i = top; differs && i < bottom; ++i) compare(i, j, found);
      }
    }
    findings[turn] = found;
  }

  KOKKOS_FUNCTION Scalar mirror(Index i, Index j) const {
    const Scalar above = upper[i * row_step + j * column_step];
    return conjugates ? conjugate(above) : above;
  }

  KOKKOS_FUNCTION void compare(Index i, Index j, MirrorFindings& found) const {
    const Index row = first + rows.global(i), column = first + columns.global(j);
    if (row < column) return;
    const Scalar above = ignores_upper && row > column ? Scalar() : mirror(i, j);
    if (row > column && abs1(above) > 0) found.has_upper_triangle = true;
    if (row > column && imaginary_part(lower(i, j)) != 0) found.is_complex_below = true;
    const Scalar difference = lower(i, j) - above;
    Asymmetry entry{row, column, infinity, infinity};
    if (is_finite(lower(i, j)) && is_finite(above)) {
      if (difference == Scalar(0)) return;
      entry.gap = smaller<double>(modulus(difference), DBL_MAX);
      entry.share = entry.gap / larger<double>(roots[row] * roots[column],
                                               larger(modulus(lower(i, j)), modulus(above)));
    }
    MirrorFindings::keep_worse(row == column ? found.worst_on_diagonal : found.worst, entry);
  }
};

/// One rank has each entry's mirror image. Several ranks transpose a strip of rows at a time.
template <class Scalar, class Exec>
MirrorFindings compare_mirrors(const Exec& exec, const MatrixOn<Scalar, Exec>& a, bool conjugates,
                               bool ignores_upper = false) {
  const Communicator& comm = a.grid().all();
  const Index n = a.rows(), block = a.distribution().rows().block;
  std::vector<double> roots = diagonal_moduli<Scalar>(exec, a);
  for (double& root : roots) root = std::sqrt(nan_as_infinity(root));
  const LocalFactors all_roots = local_factors(exec, comm, BlockCyclic{n, n, 1, 0}, roots);
  const Index strip = comm.size() == 1 ? n : block * divide_up(larger<Index>(n / 16, 512), block);
  const Index width = has_device_shape<Exec>() ? 1 : mirror_patch;

  MirrorFindings found;
  for (Index first = 0; first < n; first += strip) {
    const Range some = Range{0, n}.piece(first, strip), rest{first, n};
    const MatrixOn<Scalar, Exec> lower = a.view(rest, some);
    const Tile<Scalar> own = lower.tile();
    const Index patches = own.empty() ? 0 : divide_up(own.columns, width);
    std::vector<MirrorFindings> by_patch(patches);
    Array<MirrorFindings, Exec> findings;
    comm.collectively(
        [&] { findings = allocate<MirrorFindings, Exec>("lytikos::mirrors", patches); });
    CompareMirrors<Scalar> compare{own,
                                   own.data,
                                   own.stride,
                                   1,
                                   lower.distribution().rows(),
                                   lower.distribution().columns(),
                                   first,
                                   all_roots.get(),
                                   width,
                                   findings.data(),
                                   conjugates,
                                   ignores_upper};
    std::optional<MatrixOn<Scalar, Exec>> upper;
    if (comm.size() > 1) {
      upper.emplace(lower.distribution(), Uninitialized{});
      add<Scalar>(exec, Op::transpose, 1, a.view(some, rest), 0, *upper);
      compare.upper = upper->tile().data;
      compare.row_step = 1;
      compare.column_step = upper->tile().stride;
    }
    for_each_index("lytikos::compare_mirrors", exec, patches, compare);
    download(exec, by_patch.data(), findings.data(), patches);
    for (const MirrorFindings& each : by_patch) found.add(each);
  }
  for (const MirrorFindings& each : comm.all_gather(found)) found.add(each);
  return found;
}

Asymmetry worst_of_given(const MirrorFindings& found) {
  Asymmetry worst = found.worst_on_diagonal;
  if (found.has_upper_triangle) MirrorFindings::keep_worse(worst, found.worst);
  return worst;
}

template <class Scalar, class Exec>
std::optional<Asymmetry> check_mirrors(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                       bool conjugates, double roundoff) {
  const char* const symmetry = conjugates && is_complex<Scalar> ? "Hermitian" : "symmetric";
  require(a.rows() == a.columns(), sentence("a ", symmetry, " matrix is square"));
  const Asymmetry worst = worst_of_given(compare_mirrors<Scalar>(exec, a, conjugates));
  if (worst.share <= 1000 * roundoff) return std::nullopt;
  if (worst.share <= sixth_digit || std::isinf(worst.gap)) return worst;
  throw InvalidArgument(sentence(
      "the matrix is not ", symmetry, ": row ", worst.row + 1, ", column ", worst.column + 1,
      " is off its mirror image by ", worst.gap,
      " (counted from 1); if only its upper triangle is filled, pass its transpose; if only its "
      "lower one counts, say so with ",
      the_setting("lower=on"), "; otherwise use lu"));
}

}  // namespace

template <class Scalar, class Exec>
std::optional<Asymmetry> check_hermitian(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                         double roundoff) {
  return check_mirrors<Scalar>(exec, a, /*conjugates=*/true, roundoff);
}

template <class Scalar, class Exec>
std::optional<Asymmetry> check_symmetric(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                         double roundoff) {
  return check_mirrors<Scalar>(exec, a, /*conjugates=*/false, roundoff);
}

template <class Scalar, class Exec>
Factorization indefinite_factorization_for(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                           bool lower) {
  if (!is_complex<Scalar> || a.rows() != a.columns()) return Factorization::ldlt;
  const MirrorFindings found = compare_mirrors<Scalar>(exec, a, /*conjugates=*/true, lower);
  const double share = worst_of_given(found).share;
  if (found.has_upper_triangle) {
    const MirrorFindings plain = compare_mirrors<Scalar>(exec, a, /*conjugates=*/false);
    return share <= worst_of_given(plain).share ? Factorization::ldlh : Factorization::ldlt;
  }
  require(share > sixth_digit || !found.is_complex_below,
          "a lower triangle with a real diagonal may be that of a Hermitian or of a symmetric "
          "matrix: say which, with " +
              the_setting("symmetry=hermitian") + " or " + the_setting("symmetry=symmetric"));
  return share == 0 ? Factorization::ldlh : Factorization::ldlt;
}

#define INSTANTIATE(S, Exec)                                                                    \
  template std::optional<Asymmetry> check_hermitian<S>(const Exec&, const MatrixOn<S, Exec>&,   \
                                                       double);                                 \
  template std::optional<Asymmetry> check_symmetric<S>(const Exec&, const MatrixOn<S, Exec>&,   \
                                                       double);                                 \
  template Factorization indefinite_factorization_for<S>(const Exec&, const MatrixOn<S, Exec>&, \
                                                         bool);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
