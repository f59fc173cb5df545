// Between Tpetra's vectors and those of an Operator. A real Tpetra vector holds a complex one as
// the real and the imaginary part of each entry in turn.
#pragma once

#include <Tpetra_Vector.hpp>

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/trilinos/tpetra.hpp>

namespace lytikos::trilinos {

namespace detail {

template <class Part>
struct CopyParts {
  const Part* from;
  Part* to;
  bool conjugates;

  KOKKOS_FUNCTION void operator()(Index i) const {
    to[i] = conjugates && i % 2 == 1 ? -from[i] : from[i];
  }
};

/// Copies a view to another that has as many real numbers, and waits.
template <class Exec, class From, class To>
void copy_parts(const Exec& exec, const From& from, const To& to, bool conjugates = false) {
  using Part = Real<typename To::non_const_value_type>;
  static_assert(std::is_same_v<Part, Real<typename From::non_const_value_type>>,
                "the vectors must have the same precision");
  static_assert(is_device<From> == is_device<To>, "the vectors must be in the same memory");
  const std::size_t bytes = to.extent(0) * sizeof(typename To::value_type);
  require(from.extent(0) * sizeof(typename From::value_type) == bytes,
          "the vectors differ in their length on this rank");
  for_each_index("lytikos::copy_parts", exec, bytes / sizeof(Part),
                 CopyParts<Part>{reinterpret_cast<const Part*>(from.data()),
                                 reinterpret_cast<Part*>(to.data()), conjugates});
  exec.fence();
}

}  // namespace detail

/// Copies this rank's part into a Tpetra vector and waits. The call does not communicate, so a part
/// of the wrong length throws `InvalidArgument` on its rank alone.
template <class Exec, class View, class... Types>
void to_tpetra(const Exec& exec, const View& from, Tpetra::Vector<Types...>& to) {
  write_local(to, [&](const auto& view) { detail::copy_parts(exec, from, view); });
}

/// Copies this rank's part out of a Tpetra vector. It waits and throws as `to_tpetra` does.
template <class Exec, class View, class... Types>
void from_tpetra(const Exec& exec, const Tpetra::Vector<Types...>& from, const View& to) {
  read_local(from, [&](const auto& view) { detail::copy_parts(exec, view, to); });
}

}  // namespace lytikos::trilinos
