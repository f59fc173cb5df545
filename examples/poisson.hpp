// The Poisson matrix of a cube, for the examples that use Trilinos' packages.
#pragma once

#include <Tpetra_CrsMatrix.hpp>

using Teuchos::rcp;
using Teuchos::RCP;
using Matrix = Tpetra::CrsMatrix<double>;
using Vectors = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;

/// A system on side³ nodes whose solution is all ones.
struct Poisson {
  Poisson(const RCP<const Teuchos::Comm<int>>& comm, Matrix::global_ordinal_type side)
      : map(rcp(new Tpetra::Map<>(side * side * side, 0, comm))) {
    for (auto row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
      const auto add = [&](decltype(side) column, double value) {
        A->insertGlobalValues(row, 1, &value, &column);
      };
      add(row, 6);
      for (const auto step : {side * side, side, decltype(side){1}}) {
        if (row / step % side > 0) add(row - step, -1);
        if (row / step % side < side - 1) add(row + step, -1);
      }
    }
    A->fillComplete();
    x->putScalar(1);
    A->apply(*x, *b);
    x->putScalar(0);
  }

  /// Returns the largest error of x, and sets x to zero.
  double take_error() const {
    Vectors ones(map, 1);
    ones.putScalar(1);
    ones.update(-1, *x, 1);
    x->putScalar(0);
    return ones.getVector(0)->normInf();
  }

  RCP<const Tpetra::Map<>> map;
  RCP<Matrix> A = rcp(new Matrix(map, 7));
  RCP<Vectors> x = rcp(new Vectors(map, 1)), b = rcp(new Vectors(map, 1));
};
