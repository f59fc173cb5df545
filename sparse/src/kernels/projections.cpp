#include "sparse/src/kernels/projections.hpp"

#include "sparse/src/kernels/body.hpp"

namespace lytikos {
namespace {

/// The first `count` of `vectors` are in use. Loops run to `Group`, so that they unroll.
template <class Scalar, int Group>
struct GroupOfVectors {
  template <class Vector>
  GroupOfVectors(const Vector* all, int first, int end) : count(smaller(Group, end - first)) {
    for (int i = 0; i < count; ++i) vectors[i] = all[first + i].data();
  }

  int count;
  const Scalar* vectors[Group] = {};
};

/// The sums are wᴴvᵢ, and last ‖w‖² in two parts.
template <class Scalar, int Group>
struct GroupProducts {
  static constexpr int sums = Group + 1;
  GroupOfVectors<Scalar, Group> v;
  const Scalar* w;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value* sum) const {
    const auto left = conjugate(at(w));
    for (int i = 0; i < Group; ++i) {
      if (i < v.count) sum[i] += left * at(v.vectors[i]);
    }
    sum[Group] += by_parts(left, left);
  }
};

template <class Scalar, int Group>
struct GroupSubtraction {
  static constexpr int sums = 0;
  GroupOfVectors<Scalar, Group> v;
  Real<Scalar> scale;
  Scalar* w;
  Scalar h[Group] = {};

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    auto rest = at(w);
    for (int i = 0; i < Group; ++i) {
      if (i < v.count) rest = rest - h[i] * at(v.vectors[i]);
    }
    at.set(w, scale * rest);
  }
};

}  // namespace

template <class Scalar, class Exec>
Projections<Scalar, Exec>::Projections(int most)
    : sums_(allocate<Sums<2 * (group + 1)>, StagingMemory<Exec>>("lytikos::sums",
                                                                 divide_up(most, group))) {}

template <class Scalar, class Exec>
auto Projections<Scalar, Exec>::products(const Exec& exec, const Vector* basis, int count,
                                         const Vector& w) const -> Numbers {
  for (int first = 0; first < count; first += group) {
    const PinnedSums<2 * (group + 1), Exec> result = Kokkos::subview(sums_, first / group);
    for_entries<Scalar>("lytikos::project", exec, {0, static_cast<Index>(w.size())},
                        GroupProducts<Scalar, group>{{basis, first, count}, w.data()}, result);
  }
  exec.fence();
  Numbers products(count + 1);
  for (int i = 0; i < count; ++i) {
    const auto& sums = sums_(i / group);
    products[i] = Kokkos::complex<double>{sums[2 * (i % group)], -sums[2 * (i % group) + 1]};
  }
  products[count] = sums_(0)[2 * group] + sums_(0)[2 * group + 1];
  return products;
}

template <class Scalar, class Exec>
void Projections<Scalar, Exec>::subtract(const Exec& exec, const Vector* basis, const Numbers& h,
                                         double scale, const Vector& w) {
  const auto count = static_cast<int>(h.size());
  for (int first = 0; first < count; first += group) {
    const bool is_last = first + group >= count;
    GroupSubtraction<Scalar, group> body{
        {basis, first, count}, Real<Scalar>(is_last ? scale : 1), w.data()};
    for (int i = 0; i < body.v.count; ++i) body.h[i] = scalar_cast<Scalar>(h[first + i]);
    for_entries<Scalar>("lytikos::subtract_projections", exec, {0, static_cast<Index>(w.size())},
                        body);
  }
}

#define INSTANTIATE(Scalar, Exec) template class Projections<Scalar, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
