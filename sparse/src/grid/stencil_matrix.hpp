// A symmetric matrix on a grid, whichever kernel multiplies by it.
#pragma once

#include <lytikos/core/operator.hpp>

#include "sparse/src/grid/halos.hpp"
#include "sparse/src/grid/nodes.hpp"

namespace lytikos {

/// The matrix is L − D, where L is a Laplacian that is never assembled and D is diagonal.
template <class Scalar, class Exec>
struct StencilMatrix : Halos<Scalar, Exec> {
  using Halos<Scalar, Exec>::Halos;
  virtual ~StencilMatrix() = default;

  virtual void copy_main_diagonal(const Exec& exec, const Array<Scalar, Exec>& to) const = 0;
  virtual std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int sides) const = 0;
  /// Multiplies so many `columns` on some planes. `x` is the first, and the halos of all have come.
  virtual void apply_on(const Exec& exec, Range planes, const Field<Scalar>& x, Scalar* y,
                        Index columns) const = 0;

  /// Sets Y = (L − D) X, with one wait for all halos. `halos` has a side for each column.
  void apply(const Exec& exec, const Halos<Scalar, Exec>& halos, const Scalar* x, Scalar* y,
             Index columns) const {
    const auto work = [&](Range planes) { apply_on(exec, planes, halos.field(x), y, columns); };
    if (!halos.exchanges()) return work(halos.within(0));
    const auto start = [&](const Exec& instance) {
      Transfer all;
      for (int j = 0; j < columns; ++j) all += halos.exchange(instance, x + j * halos.size(), j);
      return all;
    };
    halos.on_interior(exec, start, work);
    halos.on_faces(work);
  }
};

/// A matrix whose Laplacian takes no memory, so that all of the medium is in its diagonal.
template <class Scalar, class Exec>
struct RegularMatrix : StencilMatrix<Scalar, Exec> {
  using StencilMatrix<Scalar, Exec>::StencilMatrix;

  /// Tells that D is offset + sign · stored.
  struct StoredDiagonal {
    Scalar* stored;
    double offset, sign;
  };
  virtual StoredDiagonal stored_diagonal() const = 0;
};

/// Returns a product, which reads the field `x` and writes `y`, for column j of a block.
template <class Product>
KOKKOS_FORCEINLINE_FUNCTION Product in_column(Product product, const Box& box, Index j) {
  const Index entries = j * box.planes * box.plane_size(), halos = 2 * j * box.plane_size();
  product.x = {product.x.data + entries, product.x.below + halos, product.x.above + halos};
  product.y += entries;
  return product;
}

/// Neighbouring teams take the same sites in all columns, so they share the diagonal in cache.
template <class OneColumn, class Exec>
struct MarchColumns {
  OneColumn first;
  int columns;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    first.run(team, team.league_rank() / columns,
              in_column(first.body, first.lattice, team.league_rank() % columns));
  }
};

/// Runs a product on some planes of a block, in one pass over the diagonal.
template <class Exec, template <class> class Kind, class Scalar, class Product>
void multiply_columns(const char* label, const Exec& exec, const Kind<Scalar>& lattice,
                      Range planes, const Product& product, Index columns) {
  if (columns == 1 || planes.empty()) return for_nodes(label, exec, lattice, planes, product);
  if (has_device_shape<Exec>()) {
    using OneColumn = March<Kind, Scalar, Product, Exec>;
    const Tiling tiling(lattice, planes, Exec().concurrency());
    return for_each_team(label, exec, tiling.teams() * columns, lattice.shape.threads,
                         MarchColumns<OneColumn, Exec>{{lattice, tiling, product, nullptr},
                                                       static_cast<int>(columns)});
  }
  // So many planes of the diagonal stay in cache from one column to the next.
  const Index at_once =
      larger<Index>(8, 16 * entries_per_thread * exec.concurrency() / lattice.plane_size());
  for (Index first = planes.begin; first < planes.end; first += at_once) {
    for (Index j = 0; j < columns; ++j)
      for_nodes(label, exec, lattice, planes.piece(first, at_once), in_column(product, lattice, j));
  }
}

}  // namespace lytikos
