#include <sstream>

#include <lytikos/sparse/material.hpp>

namespace lytikos {
namespace {

/// A message quotes the array, and not the speed that is made of it.
template <class Accepts>
void check_values(const Medium& shape, Range planes, const ModelArray& values, const char* name,
                  const char* demand, const Accepts& accepts) {
  const Extents& n = shape.nodes;
  const auto count = static_cast<Index>(values.reals.size() + values.complexes.size());
  require(count == 0 || count == planes.size() * n[1] * n[2],
          std::string("the ") + name + " must have a value for each node of its planes");
  for (Index at = 0; at < larger<Index>(count, values.is_given()); ++at) {
    const std::complex<double> value = values[at];
    if (accepts(value)) continue;
    std::ostringstream text;
    text << "the " << name << " at [" << planes.begin + at / n[2] / n[1] << ", ";
    if (!shape.planar) text << at / n[2] % n[1] << ", ";
    text << at % n[2] << "] is " << value.real();
    if (value.imag() != 0) text << std::showpos << value.imag() << 'i';
    throw InvalidArgument(text.str() + ", but must be " + demand);
  }
}

}  // namespace

Medium filled_with(Medium shape, Material material) {
  using Complex = std::complex<double>;
  const auto is_positive = [](Complex value) { return value.real() > 0 && value.imag() == 0; };
  check_values(shape, material.planes, material.speed, material.holds_indices ? "index" : "speed",
               "positive and finite, and if complex must absorb, with a positive imaginary part",
               [&](Complex n) {
                 return !material.holds_indices ||
                        (n.real() > 0 && n.imag() >= 0 && std::isfinite(n.real() + n.imag()));
               });
  check_values(shape, material.planes, material.density, "density", "positive and finite",
               is_positive);
  check_values(shape, material.planes, material.quality, "quality factor",
               "positive, or infinite where there is no loss", is_positive);

  const auto held = std::make_shared<const Material>(std::move(material));
  const auto place = [first = held->planes.begin, n = shape.nodes](Index i, Index j, Index k) {
    return ((i - first) * n[1] + j) * n[2] + k;
  };
  shape.speed = [held, place](Index i, Index j, Index k) {
    const Index at = place(i, j, k);
    const Complex value = held->speed[at],
                  speed = held->holds_indices ? std::conj(value) / std::norm(value) : value;
    return held->quality.is_given() ? speed * Complex(1, -0.5 / held->quality[at].real()) : speed;
  };
  shape.density = nullptr;
  if (held->has_density) {
    shape.density = [held, place](Index i, Index j, Index k) {
      return held->density[place(i, j, k)].real();
    };
  }
  return shape;
}

}  // namespace lytikos
