#include "sparse/src/kernels/vectors.hpp"

#include "sparse/src/kernels/body.hpp"

namespace lytikos {
namespace {

template <class Scalar, int Terms>
struct Combination {
  static constexpr int sums = 0;
  Scalar* y;
  Scalar factors[3] = {};
  const Scalar* vectors[3] = {};

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    typename At::Value value{};
    if constexpr (Terms > 0) value = factors[0] * at(vectors[0]);
    if constexpr (Terms > 1) value += factors[1] * at(vectors[1]);
    if constexpr (Terms > 2) value += factors[2] * at(vectors[2]);
    at.set(y, value);
  }
};

template <int Terms, class Scalar, class Exec, class Term>
void combine_terms(const Exec& exec, Scalar* y, Index size, const Term* terms) {
  Combination<Scalar, Terms> body{y};
  for (int t = 0; t != Terms; ++t) {
    body.factors[t] = scalar_cast<Scalar>(terms[t].factor);
    body.vectors[t] = terms[t].vector.data();
  }
  for_entries<Scalar>("lytikos::combine", exec, {0, size}, body);
}

template <class Scalar>
struct ConjugateCopy {
  static constexpr int sums = 0;
  const Scalar* x;
  Scalar* y;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(y, conjugate(at(x)));
  }
};

template <class Scalar, bool Hermitian>
struct InnerProducts {
  static constexpr int sums = 3;
  const Scalar* u;
  const Scalar* v;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value* sum) const {
    add_products(Hermitian ? conjugate(at(u)) : at(u), at(v), sum);
  }
};

template <class Scalar>
struct Magnitude {
  const Scalar* x;
  KOKKOS_FUNCTION void operator()(Index i, double& sum) const { sum += abs1(x[i]); }
};

template <class Scalar>
struct RandomSigns {
  Index first;
  Scalar* y;

  KOKKOS_FUNCTION void operator()(Index i) const {
    auto bits = static_cast<std::uint64_t>(first + i + 1);
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15U;
    y[i] = make_scalar<Scalar>(bits >> 63 ? 1 : -1, bits >> 62 & 1 ? 1 : -1);
  }
};

template <class Vector>
Range all_of(const Vector& x) {
  return {0, static_cast<Index>(x.size())};
}

}  // namespace

template <class Scalar, class Exec>
Array<Scalar, Exec> Vectors<Scalar, Exec>::make(const std::string& label, Index size, int stagger) {
  const Index shift = stagger * (512 / sizeof(Scalar));
  return Kokkos::subview(allocate<Scalar, Exec>(label, size + shift),
                         std::make_pair(shift, size + shift));
}

template <class Scalar, class Exec>
void Vectors<Scalar, Exec>::combine(const Exec& exec, const Vector& y,
                                    std::initializer_list<Term> terms) {
  switch (terms.size()) {
  case 0: return combine_terms<0>(exec, y.data(), y.size(), terms.begin());
  case 1: return combine_terms<1>(exec, y.data(), y.size(), terms.begin());
  case 2: return combine_terms<2>(exec, y.data(), y.size(), terms.begin());
  default: return combine_terms<3>(exec, y.data(), y.size(), terms.begin());
  }
}

template <class Scalar, class Exec>
void Vectors<Scalar, Exec>::copy_conjugate(const Exec& exec, const ConstVector& x,
                                           const Vector& y) {
  for_entries<Scalar>("lytikos::conjugate", exec, all_of(x),
                      ConjugateCopy<Scalar>{x.data(), y.data()});
}

template <class Scalar, class Exec>
void Vectors<Scalar, Exec>::randomize(const Exec& exec, Index first, const Vector& y) {
  Kokkos::parallel_for("lytikos::randomize", Indices<Exec>(exec, 0, y.size()),
                       RandomSigns<Scalar>{first, y.data()});
}

template <class Scalar, class Exec>
Products Vectors<Scalar, Exec>::products(const Exec& exec, const ConstVector& u,
                                         const ConstVector& v) {
  return as_products(for_entries<Scalar>("lytikos::products", exec, all_of(u),
                                         InnerProducts<Scalar, false>{u.data(), v.data()}));
}

template <class Scalar, class Exec>
void Vectors<Scalar, Exec>::queue_products(const Exec& exec, const ConstVector& u,
                                           const ConstVector& v,
                                           const PinnedSums<6, Exec>& result) {
  for_entries<Scalar>("lytikos::products", exec, all_of(u),
                      InnerProducts<Scalar, false>{u.data(), v.data()}, result);
}

template <class Scalar, class Exec>
Products Vectors<Scalar, Exec>::hermitian_products(const Exec& exec, const ConstVector& u,
                                                   const ConstVector& v) {
  return as_products(for_entries<Scalar>("lytikos::hermitian_products", exec, all_of(u),
                                         InnerProducts<Scalar, true>{u.data(), v.data()}));
}

template <class Scalar, class Exec>
double Vectors<Scalar, Exec>::magnitude(const Exec& exec, const ConstVector& x) {
  double sum = 0;
  Kokkos::parallel_reduce("lytikos::magnitude", Indices<Exec>(exec, 0, x.size()),
                          Magnitude<Scalar>{x.data()}, sum);
  return sum;
}

#define INSTANTIATE(Scalar, Exec) template struct Vectors<Scalar, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
