#pragma once

#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/hermitian.hpp>
#include <lytikos/dense/ldlt.hpp>
#include <lytikos/dense/lu.hpp>
#include <lytikos/trilinos/block_cyclic.hpp>
#include <lytikos/trilinos/dense_settings.hpp>

namespace lytikos::trilinos {

/// A `Tpetra::Operator` that applies A⁻¹ through a dense factorization. It serves as a direct
/// solver, or as a preconditioner for Belos. `Types` are the template arguments of
/// `Tpetra::Operator`. The constructors and `apply` are collective.
template <class... Types>
class DenseInverse final : public Tpetra::Operator<Types...> {
  using MultiVector = typename TpetraTypes<Types...>::MultiVector;
  using Number = typename MultiVector::scalar_type;
  using Scalar = typename TpetraTypes<Types...>::Scalar;
  using Exec = typename TpetraTypes<Types...>::Exec;
  using MapPointer = Teuchos::RCP<const typename TpetraTypes<Types...>::Map>;

 public:
  /// Factors a dense copy of `A`. `valid_dense_parameters` lists the `parameters`. Throws
  /// `InvalidArgument` for a bad parameter, or if `A` is not square or, for Cholesky, not
  /// Hermitian. A numerical failure does not throw here: see `operator bool`.
  explicit DenseInverse(const Tpetra::CrsMatrix<Types...>& A,
                        const Teuchos::ParameterList& parameters = {})
      : DenseInverse(factor_of(A, parameters), A.getRangeMap(), A.getDomainMap()) {}

  /// Factors a copy of the square matrix whose columns are those of `A`. Column j belongs to the
  /// j-th smallest global index of the Map of `A`. The `parameters` and the errors are those of the
  /// constructor for a `CrsMatrix`.
  explicit DenseInverse(const Tpetra::MultiVector<Types...>& A,
                        const Teuchos::ParameterList& parameters = {})
      : DenseInverse(factor_of(A, parameters), A.getMap(), A.getMap()) {}

  /// Takes over an existing `factor`. `rows` is the Map of the right-hand sides, and `columns` that
  /// of the solutions. Throws `InvalidArgument` unless the factor is square, and both Maps are
  /// one-to-one and of its order.
  DenseInverse(Factor<Scalar, Exec>&& factor, const MapPointer& rows, const MapPointer& columns)
      : factor_(std::move(factor)), rows_(side_of(rows)), columns_(side_of(columns)) {}

  /// Returns whether the factorization succeeded. If it did not, `factor().failure()` says why.
  explicit operator bool() const { return static_cast<bool>(factor_); }
  const Factor<Scalar, Exec>& factor() const { return factor_; }

  MapPointer getDomainMap() const override { return rows_.map; }
  MapPointer getRangeMap() const override { return columns_.map; }
  bool hasTransposeApply() const override { return true; }

  /// Computes y = alpha op(A)⁻¹ x + beta y, where `mode` selects op. Throws `InvalidArgument` if
  /// the factorization failed, or if the vectors do not match the operator's Maps or each other's
  /// number of columns.
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Number alpha = Number(1), Number beta = Number(0)) const override {
    const Op op = op_of(mode);
    const Side &from = op == Op::plain ? rows_ : columns_, &to = op == Op::plain ? columns_ : rows_;
    apply_scaled(*from.map, *to.map, x, y, alpha, beta, [&](const auto& in, const auto& out) {
      const Exec exec;
      MatrixFor<Types...> b(factor_.matrix().distribution().with_columns(in.extent(1)),
                            Uninitialized{});
      from.layout.to_matrix(exec, tile_of(in), b);
      factor_.solve(exec, b, op);
      to.layout.from_matrix(exec, b, tile_of(out));
    });
  }

 private:
  struct Side {
    MapPointer map;
    LayoutFor<Types...> layout;
  };

  template <class Source>
  static Factor<Scalar, Exec> factor_of(const Source& A, const Teuchos::ParameterList& parameters) {
    const DenseSettings settings = dense_settings(*A.getMap()->getComm(), parameters);
    auto a = to_block_cyclic(A, settings.grid, settings.blocking);
    Factorization kind = settings.kind;
    try {
      if (kind == Factorization::ldlt)
        kind = indefinite_factorization_for<Scalar>(Exec(), a, settings.lower);
      if (kind != Factorization::lu && !settings.lower && a.rows() == a.columns()) {
        if (kind == Factorization::ldlt) check_symmetric<Scalar>(Exec(), a);
        else check_hermitian<Scalar>(Exec(), a);
      }
    } catch (const InvalidArgument& error) {
      refuse_with_parameters(error);
    }
    return Factor<Scalar, Exec>::of(Exec(), kind, std::move(a), settings.options);
  }

  Side side_of(const MapPointer& map) const {
    const auto& a = factor_.matrix();
    require(a.rows() == a.columns(), "the matrix is " + std::to_string(a.rows()) + " x " +
                                         std::to_string(a.columns()) + ", and must be square");
    return {map, layout_of<Types...>(*map, a.distribution())};
  }

  Factor<Scalar, Exec> factor_;
  Side rows_;
  Side columns_;
};

}  // namespace lytikos::trilinos
