// ScaLAPACK as a program sees it: BLACS grids, and matrices in the program's own arrays.
#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include <dlfcn.h>

#include <lytikos/dense/block_cyclic.hpp>

#include "tests/dense/reference.hpp"
#include "tests/harness/ranks.hpp"

extern "C" {
int Csys2blacs_handle(MPI_Comm comm);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridinfo(int context, int* rows, int* columns, int* my_row, int* my_column);
void Cblacs_gridexit(int context);
void pdgesv_();
}

namespace lytikos::test {

enum class Maker { lytikos, scalapack };

/// Calls a routine with the address of each argument, and then of `info`, which it returns.
template <class... Arguments>
int call_routine(Maker maker, const std::string& name, const Arguments&... arguments) {
  Dl_info library{};
  dladdr(
      maker == Maker::lytikos ? reinterpret_cast<void*>(pdgesv_) : dlsym(RTLD_DEFAULT, "pdgecon_"),
      &library);
  const std::string file = std::filesystem::path(library.dli_fname).filename();
  EXPECT_EQ(file.find("lytikos") != std::string::npos, maker == Maker::lytikos) << file;
  void* routine = dlsym(dlopen(library.dli_fname, RTLD_LAZY), name.c_str());
  int info = -1;
  reinterpret_cast<void (*)(const Arguments*..., int*, std::size_t)>(routine)(&arguments..., &info,
                                                                              1);
  return info;
}

struct BlacsGrid {
  const Communicator& comm;
  int context;
  int rows = 0, columns = 0, my_row = 0, my_column = 0;
};

/// In turn, so that BLACS gives the same handle to different grids.
inline void on_each_blacs_grid(const std::function<void(const BlacsGrid&)>& body) {
  for (const GridShape shape : {GridShape{1, 1}, {2, 1}, {1, 2}, {2, 3}, {3, 2}}) {
    SCOPED_TRACE(testing::Message() << "grid " << shape.rows << "x" << shape.columns);
    on_ranks(shape.rows * shape.columns, {}, [&](const Communicator& comm) {
      const int handle = Csys2blacs_handle(comm.native());
      BlacsGrid grid{comm, handle};
      Cblacs_gridinit(&grid.context, shape.rows == 3 ? "Row" : "Col", shape.rows, shape.columns);
      Cblacs_gridinfo(grid.context, &grid.rows, &grid.columns, &grid.my_row, &grid.my_column);
      body(grid);
      Cblacs_gridexit(grid.context);
      Cfree_blacs_system_handle(handle);
    });
  }
}

/// A matrix in double or complex double that starts on the last process row and column, has a
/// padded leading dimension, and is aligned to 8 bytes and no more.
class BlacsMatrix {
 public:
  BlacsMatrix(const BlacsGrid& grid, const Whole& whole, bool complex, int block, int width = 0)
      : comm_(grid.comm),
        parts_(complex ? 2 : 1),
        rows_{whole.rows, block, grid.rows, grid.my_row, grid.rows - 1},
        columns_{whole.columns, width > 0 ? width : block, grid.columns, grid.my_column,
                 grid.columns - 1},
        stride_(static_cast<int>(rows_.local_size()) + 3),
        storage_(1 + parts_ * stride_ * (columns_.local_size() + 1), padding) {
    descriptor = {1,      grid.context,        int(whole.rows), int(whole.columns),
                  block,  int(columns_.block), rows_.first,     columns_.first,
                  stride_};
    pivots.assign(rows_.local_size() + block, -7);
    for_each_own([&](Index place, Index i, Index j) {
      storage_[place] = whole(i, j).real();
      if (complex) storage_[place + 1] = whole(i, j).imag();
    });
  }

  const double& first() { return storage_[1]; }

  /// On every rank.
  Whole whole() const {
    Whole all(rows_.size, columns_.size);
    std::vector<double> rest = storage_;
    for_each_own([&](Index place, Index i, Index j) {
      all(i, j) = {storage_[place], parts_ == 2 ? storage_[place + 1] : 0};
      std::fill_n(&rest[place], parts_, padding);
    });
    EXPECT_EQ(rest, std::vector<double>(rest.size(), padding));
    comm_.sum(reinterpret_cast<double*>(all.entries.data()), 2 * all.rows * all.columns);
    return all;
  }

  /// Those of some global rows, counted from 0. ScaLAPACK uses the rest of the array as workspace.
  std::vector<int> pivots_of(Range rows) const {
    return {pivots.begin() + rows_.local(rows.begin), pivots.begin() + rows_.local(rows.end)};
  }

  std::array<int, 9> descriptor{};
  std::vector<int> pivots;

 private:
  static constexpr double padding = -99;

  template <class Visit>
  void for_each_own(const Visit& visit) const {
    for (Index j = 0; j < columns_.local_size(); ++j) {
      for (Index i = 0; i < rows_.local_size(); ++i) {
        visit(1 + parts_ * (i + j * stride_), rows_.global(i), columns_.global(j));
      }
    }
  }

  Communicator comm_;
  int parts_;
  BlockCyclic rows_, columns_;
  int stride_;
  std::vector<double> storage_;
};

}  // namespace lytikos::test
