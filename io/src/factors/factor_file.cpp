// Rank 0 alone calls HDF5, and the factors pass through it a few rows at a time.
#include <cstring>

#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/host_copy.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/factors/factor_store.hpp"
#include "io/src/shared_files.hpp"

namespace lytikos::io {
namespace {

constexpr bool has_factor_store = LYTIKOS_HAS_HDF5;

std::unique_ptr<FactorStore> open_store(const std::string& path) {
  require_factor_files(path);
  if constexpr (has_factor_store) return open_factor_store(path);
  else return nullptr;
}

/// Calls visit(rows, those rows as a matrix, room for them on rank 0) for each strip of whole
/// blocks.
template <class Scalar, class Visit>
void for_each_strip(const DenseMatrix<Scalar>& matrix, const Visit& visit) {
  const Communicator& comm = matrix.grid().all();
  const Range rows{0, matrix.columns() > 0 ? matrix.rows() : 0};
  const Index block = matrix.distribution().rows().block, width = matrix.columns();
  const Index height = smaller(rows.end, block * divide_up(64, block));
  Array<Scalar, HostExecution> room;
  on_first_rank(comm,
                [&] { room = allocate<Scalar, HostExecution>("lytikos::strip", height, width); });
  for (Index top = 0; top < rows.end; top += height) {
    const Range strip = rows.piece(top, height);
    DenseMatrix<Scalar> view = matrix.view(strip, {0, width});
    const Index own = comm.rank() == 0 ? strip.size() : 0;
    visit(strip, view,
          typename HostTypes<Scalar>::Matrix(room.data(),
                                             Kokkos::LayoutStride(own, width, width, 1)));
  }
}

/// Turns the first `count` real numbers of the storage into as many complex ones.
template <class Scalar>
void make_complex(Scalar* storage, Index count) {
  for (Index i = count - 1; i >= 0; --i) {
    Real<Scalar> part = 0;
    std::memcpy(&part, reinterpret_cast<const char*>(storage) + i * sizeof part, sizeof part);
    storage[i] = part;
  }
}

template <class Number>
void broadcast_list(const Communicator& comm, std::vector<Number>& list) {
  list.resize(comm.all_reduce(Reduction::max, static_cast<Index>(list.size())));
  comm.broadcast(list.data(), static_cast<Index>(list.size() * sizeof(Number)), 0);
}

const char* precision_of(bool single) { return single ? "single" : "double"; }

}  // namespace

void require_factor_files(const std::string& path) {
  require(has_factor_store, "this build has no HDF5, which " + path + " needs");
}

template <class Scalar>
void write_factor(const OutputFile& file, const ScaledFactor<Scalar>& scaled) {
  const Factor<Scalar>& factor = scaled.factor;
  const DenseMatrix<Scalar>& matrix = factor.matrix();
  const Communicator& comm = matrix.grid().all();
  require_factor_files(file.path());
  require(static_cast<bool>(factor), "cannot write " + file.path() + ": the factorization failed");
  require(comm.has_ranks_of(file.comm()), "the file must be opened on the ranks of the factor");
  FactorSummary summary{
      factor.kind(), is_complex<Scalar>,       is_single<Scalar>, matrix.rows(),   matrix.columns(),
      factor.norm(), factor.log_determinant(), scaled.norm,       factor.pivots(), scaled.scales};
  summary.pivots.resize(
      smaller<Index>(summary.pivots.size(), smaller(summary.rows, summary.columns)));
  file.write([&](const std::string& temporary) {
    std::unique_ptr<FactorStore> store;
    if constexpr (has_factor_store)
      on_first_rank(comm, [&] { store = create_factor_store(temporary, file.path(), summary); });
    for_each_strip(matrix, [&](Range rows, DenseMatrix<Scalar>& strip, const auto& on_host) {
      gather<Scalar>(DefaultExecution(), strip, on_host, 0);
      on_first_rank(comm, [&] {
        const FactorTraits& traits = traits_of(factor.kind());
        const Index first_unused = rows.begin + (traits.has_block_diagonal() ? 2 : 1);
        for (Index i = 0; i < rows.size() && traits.reads_lower(); ++i) {
          for (Index j = first_unused + i; j < summary.columns; ++j) on_host(i, j) = 0;
        }
        store->write_rows(rows, on_host.data());
      });
    });
    on_first_rank(comm, [&] { store->finish(); });
  });
}

FactorFile::FactorFile(const Communicator& comm, std::string path, Factorization kind)
    : path_(std::move(path)) {
  require_seen_by_first(comm, path_, "cannot read " + path_, "file");
  on_first_rank(comm, [&] {
    summary_ = open_store(path_)->summary();
    const bool both_ldlt = kind == Factorization::ldlt && summary_.kind == Factorization::ldlh;
    require(summary_.kind == kind || both_ldlt, path_ + " holds a factor by " +
                                                    traits_of(summary_.kind).name +
                                                    ", and not by " + traits_of(kind).name);
  });
  const auto broadcast = [&](auto&... values) { (comm.broadcast(&values, sizeof values, 0), ...); };
  broadcast(summary_.kind, summary_.complex, summary_.single, summary_.rows, summary_.columns,
            summary_.norm, summary_.log_determinant, summary_.unscaled_norm);
  broadcast_list(comm, summary_.pivots);
  broadcast_list(comm, summary_.scales.rows);
  broadcast_list(comm, summary_.scales.columns);
  broadcast_list(comm, summary_.checksums);
}

template <class Scalar>
ScaledFactor<Scalar> FactorFile::read_scaled(const ProcessGrid& grid, Blocking blocking,
                                             const FactorOptions& options) const {
  require(summary_.single == is_single<Scalar>,
          path_ + " holds a factor in " + precision_of(summary_.single) +
              " precision, and not in " + precision_of(is_single<Scalar>));
  require(is_complex<Scalar> || !summary_.complex, path_ + " holds a complex factor");
  DenseMatrix<Scalar> matrix(Distribution(grid, summary_.rows, summary_.columns, blocking),
                             Uninitialized{});
  std::unique_ptr<FactorStore> store;
  on_first_rank(grid.all(), [&] {
    store = open_store(path_);
    require(store->summary().checksums == summary_.checksums,
            path_ + " has changed since it was opened");
  });
  for_each_strip(matrix, [&](Range rows, DenseMatrix<Scalar>& strip, const auto& on_host) {
    on_first_rank(grid.all(), [&] {
      store->read_rows(rows, on_host.data());
      if (is_complex<Scalar> && !summary_.complex)
        make_complex(on_host.data(), rows.size() * summary_.columns);
    });
    scatter<Scalar>(DefaultExecution(), on_host, 0, strip);
  });
  return {{summary_.kind,
           std::move(matrix),
           {{},
            summary_.norm,
            summary_.log_determinant,
            summary_.pivots,
            options.kernels,
            options.gemm3m}},
          summary_.scales,
          summary_.unscaled_norm};
}

#define INSTANTIATE(S)                                                              \
  template void write_factor(const OutputFile&, const ScaledFactor<S>&);            \
  template ScaledFactor<S> FactorFile::read_scaled<S>(const ProcessGrid&, Blocking, \
                                                      const FactorOptions&) const;
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(Kokkos::complex<float>)
INSTANTIATE(Kokkos::complex<double>)
#undef INSTANTIATE

}  // namespace lytikos::io
