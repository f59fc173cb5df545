// Lytikos' own 27-point matrix for a model file, for peers that want its entries.
#pragma once

#include <lytikos/io/model_file.hpp>
#include <lytikos/sparse/wave_model.hpp>

#include "perf/peers/helmholtz_system.hpp"

namespace lytikos::perf {

using HostHelmholtz = HelmholtzOperator<Complex, HostExecution>;

/// With the defaults of `lytikos helmholtz`.
inline HostHelmholtz operator_of_file(const Communicator& world, const drivers::Options& options,
                                      std::optional<Index> layer = {}) {
  const auto file = io::open_model(world, options.text("velocity"));
  const std::vector<Index>& n = file->shape();
  Medium shape{{n.front(), n.size() == 2 ? 1 : n[1], n.back()}};
  shape.planar = n.size() == 2;
  shape.spacing.fill(options.positive("spacing"));
  WaveModel model(world, shape,
                  [&](Range planes) {
                    return Material{planes, file->read(planes)};
                  },
                  {{}, layer});
  const double frequency = options.positive("frequency");
  const Slabs slabs(world, model.grid_at(frequency).grid());
  return {HostExecution(), slabs, model.medium_at(frequency, slabs), frequency};
}

/// A row's neighbours all differ in their indices modulo 3, so 27 products give all entries.
class ProbedMatrix {
 public:
  explicit ProbedMatrix(const HostHelmholtz& H)
      : n_(H.slabs().grid()), first_(H.slabs().planes().begin * H.slabs().plane_size()) {
    const HostExecution exec;
    const auto probe = H.make_vector(exec);
    for (int each = 0; each < 27; ++each) {
      if (each / 3 % 3 >= n_[1]) continue;
      for (Index at = 0; at < H.local_size(); ++at) probe(at) = colour(first_ + at) == each ? 1 : 0;
      H.apply(exec, probe, products_[each] = H.make_vector(exec));
    }
  }

  /// Calls put(column, value) for the entries of one of this rank's rows, from left to right.
  template <class Put>
  void for_each_in_row(Index row, const Put& put) const {
    const auto near = [](Index at, Index n) {
      return Range{larger<Index>(at - 1, 0), smaller(at + 2, n)};
    };
    const Range x = near(row / n_[2] / n_[1], n_[0]), y = near(row / n_[2] % n_[1], n_[1]),
                z = near(row % n_[2], n_[2]);
    for (Index i = x.begin; i < x.end; ++i)
      for (Index j = y.begin; j < y.end; ++j)
        for (Index k = z.begin; k < z.end; ++k)
          put((i * n_[1] + j) * n_[2] + k, products_[i % 3 * 9 + j % 3 * 3 + k % 3](row - first_));
  }

 private:
  Index colour(Index row) const {
    return row / n_[2] / n_[1] % 3 * 9 + row / n_[2] % n_[1] % 3 * 3 + row % n_[2] % 3;
  }

  Extents n_;
  Index first_;
  std::array<HostHelmholtz::Vector, 27> products_;
};

}  // namespace lytikos::perf
