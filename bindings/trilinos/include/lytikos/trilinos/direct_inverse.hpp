#pragma once

#include <lytikos/core/message.hpp>
#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/norms.hpp>
#include <lytikos/dense/refined.hpp>
#include <lytikos/sparse/direct_solver.hpp>
#include <lytikos/trilinos/block_cyclic.hpp>
#include <lytikos/trilinos/direct_settings.hpp>
#include <lytikos/trilinos/named_report.hpp>
#include <lytikos/trilinos/solver_names.hpp>
#include <lytikos/trilinos/sparse_matrix.hpp>

namespace lytikos::trilinos {

namespace detail {

template <class From, class To>
struct Convert {
  const From* from;
  To* to;
  KOKKOS_FUNCTION void operator()(Index i) const { to[i] = scalar_cast<To>(from[i]); }
};

}  // namespace detail

/// A `Tpetra::Operator` that applies A⁻¹ through the sparse direct solver, or through a dense
/// factorization if the matrix is mostly full. It refines each solution. `Types` are the template
/// arguments of `Tpetra::Operator`. All calls but the getters are collective.
template <class... Types>
class DirectInverse final : public Tpetra::Operator<Types...> {
  using Scalar = typename TpetraTypes<Types...>::Scalar;
  using Exec = typename TpetraTypes<Types...>::Exec;
  using MapPointer = Teuchos::RCP<const typename TpetraTypes<Types...>::Map>;

 public:
  using MultiVector = typename TpetraTypes<Types...>::MultiVector;
  using Number = typename MultiVector::scalar_type;
  using RowMatrix = Tpetra::RowMatrix<Types...>;

  /// `name` is "LU", "Cholesky" or "LDLT", in any letter case. `valid_direct_parameters` lists the
  /// `parameters`, which are checked when the first matrix comes.
  explicit DirectInverse(const std::string& name, const Teuchos::ParameterList& parameters = {})
      : name_(solver_named(name)), parameters_(parameters) {
    require(is_direct_solver(name_), "Lytikos' " + name_ + " is no direct solver");
    parameters_.set("Factorization", name_);
  }
  DirectInverse(const DirectInverse&) = delete;
  DirectInverse& operator=(const DirectInverse&) = delete;

  const std::string& name() const { return name_; }
  /// Returns how often a matrix has been factored, and how often a sparse one has been ordered.
  Index factorizations() const { return factorizations_; }
  Index analyses() const { return sparse_ ? sparse_->analyses() : 0; }

  /// Factors a copy of `A`. It keeps the factor if the entries are those of the last call, and the
  /// analysis if their pattern is. The report has the outcome.
  ///
  /// Throws `InvalidArgument` for a bad parameter, and unless `A` is square and fill-complete, with
  /// one-to-one Maps. Throws `OutOfMemory` if the factor does not fit.
  NamedReport factor(const Teuchos::RCP<const RowMatrix>& A) {
    require(!A.is_null(), "the solver has no matrix");
    if (!settings_ || A->getComm() != ranks_) start_on(A->getComm());
    comm().collectively(
        [&] { require(A->isFillComplete(), "call fillComplete on the matrix first"); });
    if (!rows_ || !rows_->map->isSameAs(*A->getRangeMap()) ||
        !columns_->map->isSameAs(*A->getDomainMap()))
      lay_out(*A);
    A_ = A;
    const std::uint64_t checksum = checksum_of(*A);
    if (!comm().any(!outcome_ || checksum != checksum_)) return *outcome_;
    outcome_.reset();
    outcome_ = is_dense_ ? factor_dense() : factor_sparse();
    checksum_ = checksum;
    ++factorizations_;
    return *outcome_;
  }

  /// Solves op(A) x = b for each column. After a failure, `x` is left as it was. Throws
  /// `InvalidArgument` before `factor`, or if the vectors do not match the Maps or each other.
  NamedReport solve(const MultiVector& b, MultiVector& x,
                    Teuchos::ETransp mode = Teuchos::NO_TRANS) const {
    require(outcome_.has_value(), "the direct solver must factor before it solves");
    const Op op = op_of(mode);
    const Side &from = op == Op::plain ? *rows_ : *columns_,
               &to = op == Op::plain ? *columns_ : *rows_;
    require(b.getMap()->isSameAs(*from.map) && x.getMap()->isSameAs(*to.map),
            "the vectors must be on the operator's domain and range Maps");
    require(x.getNumVectors() == b.getNumVectors(),
            "the vectors differ in their number of columns");
    if (outcome_->status != Status::ok) return *outcome_;

    const Distribution layout = layout_->with_columns(b.getNumVectors());
    const Index height = layout.rows().local_size();
    Array<Scalar, Exec> storage;
    comm().collectively([&] {
      storage = allocate<Scalar, Exec>("lytikos::vectors", height, layout.columns().local_size());
    });
    MatrixFor<Types...> vectors(layout, storage.data(), larger<Index>(height, 1));
    read_local(b, [&](const auto& in) { from.layout.to_matrix(Exec(), tile_of(in), vectors); });
    std::optional<MultiVector> residual;
    if (is_dense_) residual.emplace(b, Teuchos::Copy);
    NamedReport report =
        is_dense_ ? solve_dense(vectors, op) : solve_sparse(storage, vectors.columns(), op);
    if (report.status != Status::ok) return report;
    write_local(x, [&](const auto& out) { to.layout.from_matrix(Exec(), vectors, tile_of(out)); });
    if (is_dense_) report.residual = relative_residual(x, *residual, mode);
    return report;
  }

  MapPointer getDomainMap() const override { return rows_ ? rows_->map : Teuchos::null; }
  MapPointer getRangeMap() const override { return columns_ ? columns_->map : Teuchos::null; }
  bool hasTransposeApply() const override { return true; }

  /// Computes y = alpha op(A)⁻¹ x + beta y. Throws `Error` if that fails, and otherwise as `solve`.
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Number alpha = Number(1), Number beta = Number(0)) const override {
    MultiVector image(y.getMap(), y.getNumVectors(), false);
    solve(x, image, mode).require_ok(name_);
    if (beta == Number(0)) y.scale(alpha, image);
    else y.update(alpha, image, beta);
  }

 private:
  struct Side {
    MapPointer map;
    LayoutFor<Types...> layout;
  };

  const Communicator& comm() const { return settings_->dense.grid.all(); }

  void start_on(const Teuchos::RCP<const Teuchos::Comm<int>>& ranks) {
    rows_.reset();
    outcome_.reset();
    settings_ = direct_settings(*ranks, parameters_);
    ranks_ = ranks;
  }

  /// A sparse matrix has one block of rows on each rank.
  void lay_out(const RowMatrix& A) {
    rows_.reset();
    outcome_.reset();
    sparse_.reset();
    const auto n = static_cast<Index>(A.getRangeMap()->getGlobalNumElements());
    const auto width = static_cast<Index>(A.getDomainMap()->getGlobalNumElements());
    require(n == width, sentence("the matrix is ", n, " x ", width, ", and must be square"));
    const bool is_compressed = dynamic_cast<const Tpetra::CrsMatrix<Types...>*>(&A) != nullptr;
    const bool is_full = 4.0 * static_cast<double>(A.getGlobalNumEntries()) > double(n) * double(n);
    is_dense_ = settings_->is_dense.value_or(is_compressed && is_full);
    require(is_compressed || !is_dense_, "a dense factorization needs a Tpetra::CrsMatrix");
    if (is_dense_) layout_.emplace(settings_->dense.grid, n, n, settings_->dense.blocking);
    else
      layout_.emplace(ProcessGrid(comm(), {comm().size(), 1}), n, 1,
                      Blocking{larger<Index>(1, divide_up(n, comm().size()))});
    columns_.emplace(Side{A.getDomainMap(), layout_of<Types...>(*A.getDomainMap(), *layout_)});
    rows_.emplace(Side{A.getRangeMap(), layout_of<Types...>(*A.getRangeMap(), *layout_)});
  }

  /// An operator means all its entries, so one that lacks the symmetry gets LU.
  Factorization kind_for(const MatrixFor<Types...>& a) const {
    if (name_ == "LU") return Factorization::lu;
    MatrixFor<Types...> difference = transpose<Scalar>(Exec(), a, Op::plain);
    const auto mirrors = [&](Op op) {
      add<Scalar>(Exec(), Op::plain, 1, a, 0, difference);
      add<Scalar>(Exec(), op, -1, a, 1, difference);
      return norm<Scalar>(Exec(), difference, Norm::one) <=
             8 * unit_roundoff<Scalar> * norm<Scalar>(Exec(), a, Norm::one);
    };
    if (mirrors(Op::adjoint))
      return name_ == "Cholesky" ? Factorization::cholesky : Factorization::ldlh;
    return is_complex<Scalar> && mirrors(Op::transpose) ? Factorization::ldlt : Factorization::lu;
  }

  NamedReport factor_dense() {
    dense_.reset();
    a_.reset();
    const DenseSettings& settings = settings_->dense;
    a_.emplace(to_block_cyclic(dynamic_cast<const Tpetra::CrsMatrix<Types...>&>(*A_), settings.grid,
                               settings.blocking));
    RefinedOptions options{settings.options};
    options.mixed = settings_->sparse.mixed;
    options.bounds = false;
    options.lower = true;
    const Failure failure = dense_.emplace(Exec(), kind_for(*a_), *a_, options).failure();
    return {failure.status, 0, 0, failure.status == Status::ok ? "" : describe(failure)};
  }

  NamedReport factor_sparse() {
    const auto matrix = to_sparse_matrix(*A_, comm(), layout_->rows().local_size());
    if (!sparse_) sparse_.emplace(Exec(), matrix, settings_->sparse);
    const Status status = sparse_->factor(Exec(), matrix);
    if (status == Status::singular) return {status, 0, 0, "the matrix is singular"};
    if (status != Status::ok)
      return {status, 0, 0, "the matrix or its factor holds a NaN or an infinity"};
    const std::optional<Inertia> inertia = sparse_->inertia();
    if (name_ == "Cholesky" && inertia && inertia->negative > 0)
      return {Status::not_positive_definite, 0, 0,
              sentence("the matrix has ", inertia->negative, " negative eigenvalues")};
    return {};
  }

  NamedReport solve_dense(MatrixFor<Types...>& vectors, Op op) const {
    const RefinedReport refined = dense_->solve(Exec(), vectors, op);
    return {refined.failure.status, 0, 0, describe(refined.failure), refined.warnings};
  }

  /// The sparse solver takes double precision.
  NamedReport solve_sparse(const Array<Scalar, Exec>& vectors, Index columns, Op op) const {
    using Wide = Double<Scalar>;
    const auto size = static_cast<Index>(vectors.size());
    Array<Wide, Exec> both;
    comm().collectively([&] { both = allocate<Wide, Exec>("lytikos::vectors", size, 2); });
    const Array<Wide, Exec> b(both.data(), size), x(both.data() + size, size);
    for_each_index("lytikos::convert", Exec(), size,
                   detail::Convert<Scalar, Wide>{vectors.data(), b.data()});
    NamedReport report;
    for (const KrylovReport& column : sparse_->solve(Exec(), b, x, columns, op)) report.add(column);
    report.iterations = 0;
    for_each_index("lytikos::convert", Exec(), size,
                   detail::Convert<Wide, Scalar>{x.data(), vectors.data()});
    Exec().fence();
    return report;
  }

  /// Overwrites `b` with the residual.
  double relative_residual(const MultiVector& x, MultiVector& b, Teuchos::ETransp mode) const {
    std::vector<Real<Scalar>> before(b.getNumVectors()), after(before.size());
    b.norm2(Teuchos::arrayViewFromVector(before));
    A_->apply(x, b, mode, -1, 1);
    b.norm2(Teuchos::arrayViewFromVector(after));
    double largest = 0;
    for (std::size_t j = 0; j < before.size(); ++j) {
      if (after[j] != 0) largest = larger<double>(largest, nan_as_infinity(after[j] / before[j]));
    }
    return largest;
  }

  std::string name_;
  Teuchos::ParameterList parameters_;
  Teuchos::RCP<const Teuchos::Comm<int>> ranks_;
  std::optional<DirectSettings> settings_;
  std::optional<Distribution> layout_;
  std::optional<Side> rows_, columns_;
  bool is_dense_ = false;
  Teuchos::RCP<const RowMatrix> A_;
  std::uint64_t checksum_ = 0;
  /// It is empty without a factorization.
  std::optional<NamedReport> outcome_;
  Index factorizations_ = 0;
  std::optional<MatrixFor<Types...>> a_;
  mutable std::optional<RefinedSolver<Scalar, Exec>> dense_;
  mutable std::optional<DirectSolver<Double<Scalar>, Exec>> sparse_;
};

}  // namespace lytikos::trilinos
