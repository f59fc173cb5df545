#include "sparse/src/crs/equilibration.hpp"

#include <optional>

#include "dense/internal/balance.hpp"
#include "sparse/src/crs/row_block.hpp"

namespace lytikos {
namespace {

/// Products with the moduli of a sparse matrix, on the host.
template <class Scalar>
class Moduli {
 public:
  Moduli(const Communicator& comm, const Shares& rows,
         const std::vector<MatrixEntry<Scalar>>& entries)
      : comm_(comm), rows_(rows), entries_(entries) {}

  /// No weights stand for ones, which need no messages.
  LineFigures row_sums(const LineFigures& weights = {}) {
    const Range own = rows_.of(comm_.rank());
    LineFigures sums(own.size());
    if (!comm_.any(!weights.empty())) {
      for (const auto& [row, column, value] : entries_)
        sums[row - own.begin] += modulus(value) + nan_unless_finite(value);
      return sums;
    }
    if (!block_) block_.emplace(HostExecution(), comm_, rows_, moduli());
    block_->apply(HostExecution(),
                  Array<const double, HostExecution>(weights.data(), weights.size()),
                  Array<double, HostExecution>(sums.data(), sums.size()));
    HostExecution().fence();
    return sums;
  }

 private:
  std::vector<MatrixEntry<double>> moduli() const {
    std::vector<MatrixEntry<double>> list;
    comm_.collectively([&] {
      list.reserve(entries_.size());
      for (const auto& [row, column, value] : entries_)
        list.push_back({row, column, modulus(value)});
    });
    return list;
  }

  const Communicator& comm_;
  const Shares& rows_;
  const std::vector<MatrixEntry<Scalar>>& entries_;
  std::optional<RowBlock<double, HostExecution>> block_;
};

/// Beyond this, rounding in the large lines hides the small ones from an iteration.
bool differ_severely(const Extremes& lines) { return lines.most > 1e6 * lines.least; }

}  // namespace

template <class Scalar, class Exec>
std::shared_ptr<const OperatorScales<Exec>> find_scales(
    const Exec& exec, const Communicator& comm, const Shares& rows,
    const std::vector<MatrixEntry<Scalar>>& entries,
    const std::vector<MatrixEntry<Scalar>>& mirrored, bool symmetric) {
  Moduli<Scalar> plain(comm, rows, entries), transposed(comm, rows, mirrored);
  LineFigures weights = plain.row_sums();
  const Extremes of_rows(comm, weights), of_columns(comm, transposed.row_sums());
  const bool severe = differ_severely(of_rows) || differ_severely(of_columns);
  if (of_rows.least == 0 || of_columns.least == 0 || (of_rows.are_alike() && !severe))
    return nullptr;
  for (double& weight : weights) weight = normalizing_scale<double>(weight);

  Equilibration sides;
  const auto sums = [&](Norm norm, const LineFigures& factors) {
    return (norm == Norm::infinity || symmetric ? plain : transposed).row_sums(factors);
  };
  if (severe) sides = balance(comm, sums, 100);
  for (std::size_t i = 0; symmetric && i < sides.rows.size(); ++i) {
    sides.rows[i] = sides.columns[i] =
        1 / normalizing_scale<double>(std::sqrt(sides.rows[i]) * std::sqrt(sides.columns[i]));
  }
  auto scales = std::make_shared<OperatorScales<Exec>>();
  comm.collectively([&] {
    const auto copy = [&](const LineFigures& figures) {
      return copy_to<double>("lytikos::scales", exec, figures.data(), figures.size());
    };
    *scales = {copy(weights), severe, copy(sides.rows), copy(sides.columns)};
  });
  return scales;
}

#define INSTANTIATE(S, Exec)                                                               \
  template std::shared_ptr<const OperatorScales<Exec>> find_scales(                        \
      const Exec&, const Communicator&, const Shares&, const std::vector<MatrixEntry<S>>&, \
      const std::vector<MatrixEntry<S>>&, bool);
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
