#include <lytikos/comm/settings.hpp>

#include "bindings/c/call.hpp"
#include "bindings/common/dense_solver.hpp"
#include "bindings/common/whole_array.hpp"
#include "dense/adapters/resident.hpp"

struct lytikos_grid {
  lytikos::ProcessGrid grid;
};

struct lytikos_factor {
  lytikos::ProcessGrid grid;
  lytikos::bindings::AnyDenseSolver solver;
  /// The caller's memory of the matrix, if this rank has entries.
  const void* local;
};

namespace lytikos::bindings {
namespace {

const ChoiceSetting<RankOrder> rank_order_setting{
    {"order", "", "Which way consecutive ranks run"},
    {{"rows", RankOrder::by_rows}, {"columns", RankOrder::by_columns}}};

std::optional<BlockCyclic> axis_of(const lytikos_grid* handle, lytikos_axis axis, Index size,
                                   Index block, int first) {
  if (handle == nullptr || size < 0 || block < 1) return {};
  const ProcessGrid& grid = handle->grid;
  const Communicator& ranks = axis == LYTIKOS_ROWS ? grid.along_column() : grid.along_row();
  if (first < 0 || first >= ranks.size()) return {};
  return BlockCyclic{size, block, ranks.size(), ranks.rank(), first};
}

void check_matrix(const Communicator& comm, const lytikos_matrix* matrix,
                  std::optional<std::size_t> scalar = {}) {
  check_arguments(comm, [&] {
    require(given(matrix, "the matrix").block > 0, "the matrix's block must be positive");
    require(scalar.value_or(matrix->scalar) == static_cast<std::size_t>(matrix->scalar),
            "the matrix must have the scalar type of the factor");
    require(!matrix->on_device || is_device<DefaultExecution>,
            "this build of Lytikos is not for a GPU");
  });
  comm.require_same("the matrix's scalar type and place", matrix->scalar, matrix->on_device != 0);
}

template <class Scalar>
Resident<Scalar> resident(const ProcessGrid& grid, const lytikos_matrix& matrix) {
  const Distribution layout(grid, matrix.rows, matrix.columns,
                            {matrix.block, matrix.first_row, matrix.first_column});
  const Index rows = layout.rows().local_size();
  const Tile<Scalar> home{static_cast<Scalar*>(matrix.local), rows, layout.columns().local_size(),
                          matrix.stride == 0 ? larger<Index>(rows, 1) : matrix.stride};
  grid.all().collectively([&] {
    require(home.data != nullptr || home.empty(), "the matrix's local memory is NULL");
    require(home.stride >= rows, "the stride " + std::to_string(home.stride) +
                                     " is less than the " + std::to_string(rows) + " local rows");
  });
  return {layout, home, matrix.on_device != 0};
}

lytikos_status make_factor(Factorization kind, const lytikos_grid* handle, const lytikos_matrix* a,
                           const char* options, lytikos_factor** factor) {
  if (factor != nullptr) *factor = nullptr;
  return call_from_c([&](Warnings&) {
    const ProcessGrid& grid = given(handle, "the grid").grid;
    OptionTexts texts;
    check_arguments(grid.all(), [&] {
      given(factor, "the place for the factor");
      texts = options_in(options);
    });
    check_matrix(grid.all(), a);
    OptionReader reader(grid.all(), texts);
    const DenseChoices choices(kind, reader);
    reader.finish();
    auto solver =
        with_scalar(static_cast<ScalarType>(a->scalar), [&](auto scalar) -> AnyDenseSolver {
          using Scalar = decltype(scalar);
          return std::make_unique<DenseSolver<Scalar>>(resident<Scalar>(grid, *a).matrix().view(),
                                                       choices);
        });
    const bool has_entries = std::visit(
        [](const auto& each) {
          return each->distribution().rows().local_size() *
                     each->distribution().columns().local_size() >
                 0;
        },
        solver);
    *factor = new lytikos_factor{grid, std::move(solver), has_entries ? a->local : nullptr};
  });
}

/// Calls write(solver, matrix, warnings) with the caller's matrix where the backend computes.
template <class Write>
lytikos_status overwrite(lytikos_factor* handle, const lytikos_matrix* matrix, const Write& write) {
  return call_from_c([&](Warnings& warnings) {
    lytikos_factor& factor = given(handle, "the factor");
    check_matrix(factor.grid.all(), matrix, factor.solver.index());
    const auto with_solver = [&](auto& solver) {
      using Scalar = typename std::decay_t<decltype(*solver)>::Matrix::LocalView::value_type;
      Resident<Scalar> result = resident<Scalar>(factor.grid, *matrix);
      require(
          !factor.grid.all().any(!result.matrix().tile().empty() && matrix->local == factor.local),
          "the result needs other memory than the matrix that was factored");
      write(*solver, result.matrix(), warnings);
      result.write_back();
    };
    std::visit(with_solver, factor.solver);
  });
}

template <class Value, class Figure>
lytikos_status tell(lytikos_factor* handle, Value* value, const Figure& figure) {
  return call_from_c([&](Warnings& warnings) {
    lytikos_factor& factor = given(handle, "the factor");
    check_arguments(factor.grid.all(), [&] { given(value, "the place for the value"); });
    *value = std::visit([&](auto& solver) { return figure(*solver, warnings); }, factor.solver);
  });
}

}  // namespace

extern "C" {

lytikos_status lytikos_grid_create(MPI_Comm comm, int rows, int columns, const char* options,
                                   lytikos_grid** grid) {
  if (grid != nullptr) *grid = nullptr;
  return call_from_c([&](Warnings&) {
    const Communicator ranks = enter(comm);
    OptionTexts texts;
    check_arguments(ranks, [&] {
      given(grid, "the place for the grid");
      texts = options_in(options);
    });
    OptionReader reader(ranks, texts);
    const RankOrder order = reader.choice(rank_order_setting);
    const TransportOptions transport{reader.choice(transport_setting)};
    reader.finish();
    *grid = new lytikos_grid{ProcessGrid({comm, transport}, {rows, columns}, order)};
  });
}

void lytikos_grid_destroy(lytikos_grid* grid) { destroy(grid); }

int64_t lytikos_local_size(const lytikos_grid* grid, lytikos_axis axis, int64_t size, int64_t block,
                           int first) {
  const auto found = axis_of(grid, axis, size, block, first);
  return found ? found->local_size() : -1;
}

int64_t lytikos_global_index(const lytikos_grid* grid, lytikos_axis axis, int64_t local,
                             int64_t block, int first) {
  const auto found = axis_of(grid, axis, local, block, first);
  return found ? found->global(local) : -1;
}

lytikos_status lytikos_lu(const lytikos_grid* grid, const lytikos_matrix* a, const char* options,
                          lytikos_factor** factor) {
  return make_factor(Factorization::lu, grid, a, options, factor);
}

lytikos_status lytikos_cholesky(const lytikos_grid* grid, const lytikos_matrix* a,
                                const char* options, lytikos_factor** factor) {
  return make_factor(Factorization::cholesky, grid, a, options, factor);
}

lytikos_status lytikos_ldlt(const lytikos_grid* grid, const lytikos_matrix* a, const char* options,
                            lytikos_factor** factor) {
  return make_factor(Factorization::ldlt, grid, a, options, factor);
}

void lytikos_factor_destroy(lytikos_factor* factor) { destroy(factor); }

lytikos_status lytikos_solve(lytikos_factor* factor, lytikos_op op, const lytikos_matrix* b) {
  return overwrite(factor, b, [&](auto& solver, auto& matrix, Warnings& warnings) {
    matrix.grid().all().collectively([&] {
      require(op == LYTIKOS_PLAIN || op == LYTIKOS_TRANSPOSE || op == LYTIKOS_ADJOINT,
              "the op is none of the three");
    });
    solver.solve(matrix, static_cast<Op>(op), warnings);
  });
}

lytikos_status lytikos_inverse(lytikos_factor* factor, const lytikos_matrix* inverse) {
  return overwrite(factor, inverse, [](auto& solver, auto& matrix, Warnings& warnings) {
    solver.invert_into(matrix.view(), warnings);
  });
}

lytikos_status lytikos_log_determinant(lytikos_factor* factor, double* value) {
  return tell(factor, value,
              [](auto& solver, Warnings& warnings) { return solver.log_determinant(warnings); });
}

lytikos_status lytikos_reciprocal_condition(lytikos_factor* factor, double* value) {
  return tell(factor, value, [](auto& solver, Warnings&) { return solver.reciprocal_condition(); });
}

lytikos_status lytikos_inertia(lytikos_factor* factor, int64_t counts[3]) {
  return tell(factor, counts, [&](auto& solver, Warnings&) {
    const Inertia inertia = solver.inertia();
    counts[1] = inertia.zero;
    counts[2] = inertia.positive;
    return inertia.negative;
  });
}
}

}  // namespace lytikos::bindings
