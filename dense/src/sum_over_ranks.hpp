#pragma once

#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/core/scalar.hpp>

#include "dense/internal/copy.hpp"

namespace lytikos {

/// Lets `add_terms` add to `count` zeros where Exec computes, and returns their sums over all
/// ranks. Collective.
template <class Scalar, class Exec, class AddTerms>
std::vector<Scalar> sum_over_ranks(const Exec& exec, const Communicator& comm, Index count,
                                   const AddTerms& add_terms) {
  std::shared_ptr<Scalar> terms;
  std::vector<Scalar> sums;
  comm.collectively([&] {
    terms = comm.buffers().take<Scalar, Exec>("lytikos::terms", count);
    sums.resize(count);
  });
  set_to_zero(exec, Tile<Scalar>::contiguous(terms.get(), count, 1));
  add_terms(terms.get());
  const Region region("lytikos::scalars");
  download(exec, sums.data(), terms.get(), count);
  comm.sum(reinterpret_cast<Real<Scalar>*>(sums.data()), is_complex<Scalar> ? 2 * count : count);
  return sums;
}

}  // namespace lytikos
