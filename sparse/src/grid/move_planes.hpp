#pragma once

#include <lytikos/comm/transport.hpp>
#include <lytikos/sparse/slabs.hpp>

namespace lytikos {

/// Each rank gets the planes wanted(rank), of `size` entries each, from their `owners`. `from`
/// starts at plane `first`. Collective.
template <class Scalar, class Exec, class Wanted>
void move_planes(const Exec& exec, Transport<Exec>& transport, const Slabs& owners, Index size,
                 const Scalar* from, Index first, Scalar* to, const Wanted& wanted) {
  const auto common = [&](const Scalar* data, Index start, Range a, Range b) {
    const Range both{larger(a.begin, b.begin), smaller(a.end, b.end)};
    return both.empty() ? Buffer() : Buffer(data + (both.begin - start) * size, both.size() * size);
  };
  const Range own = wanted(owners.comm().rank());
  std::vector<Buffer> outgoing, incoming;
  for (int other = 0; other < owners.comm().size(); ++other) {
    outgoing.push_back(common(from, first, owners.planes(), wanted(other)));
    incoming.push_back(common(to, own.begin, owners.planes_of(other), own));
  }
  transport.exchange(exec, owners.comm(), outgoing, incoming).wait();
}

}  // namespace lytikos
