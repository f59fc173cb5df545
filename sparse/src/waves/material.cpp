#include <sstream>

#include <lytikos/core/compat/math.hpp>
#include <lytikos/core/message.hpp>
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

void check_absorption(const Medium& shape, const Material& material) {
  using Complex = std::complex<double>;
  const auto [power, units] = *material.law;
  require(power >= 0 && power <= 3, "the power of the absorption must be from 0 to 3");
  require(!material.holds_indices,
          "an absorption in dB/cm goes with speeds; an index absorbs by its imaginary part");
  check_values(shape, material.planes, material.absorption, "absorption",
               "finite, and zero or more",
               [](Complex a) { return a.real() >= 0 && a.real() < infinity && a.imag() == 0; });
  // In other units than the stated ones, the absorption would be wrong by orders of magnitude.
  const double unit = units[0] / units[1];
  const std::string demand = "that of sound, from 20 to 20000 m/s, for an absorption in dB/cm; " +
                             the_setting("units") + " tells the model's units";
  check_values(shape, material.planes, material.speed, "speed", demand.c_str(),
               [&](Complex c) { return c.real() * unit >= 20 && c.real() * unit <= 2e4; });
}

}  // namespace

/// The absorption α in nepers is the imaginary part that it adds to the wavenumber.
std::complex<double> AbsorptionLaw::speed(std::complex<double> without, double absorption,
                                          double frequency) const {
  if (absorption == 0 || frequency == 0) return without;
  const double megahertz = frequency / units[1] / 1e6, centimetres = 100 * units[0];
  const double nepers = absorption * std::pow(megahertz, power) * centimetres * std::log(10.0) / 20;
  return 1.0 / (1.0 / without + std::complex(0.0, nepers / (2 * math::pi * frequency)));
}

Medium filled_with(Medium shape, Material material, double frequency) {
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
  if (material.law) check_absorption(shape, material);

  const auto held = std::make_shared<const Material>(std::move(material));
  const auto place = [first = held->planes.begin, n = shape.nodes](Index i, Index j, Index k) {
    return ((i - first) * n[1] + j) * n[2] + k;
  };
  shape.speed = [held, place, frequency](Index i, Index j, Index k) {
    const Index at = place(i, j, k);
    const Complex value = held->speed[at];
    Complex speed = held->holds_indices ? std::conj(value) / std::norm(value) : value;
    if (held->quality.is_given()) speed *= Complex(1, -0.5 / held->quality[at].real());
    return held->law ? held->law->speed(speed, held->absorption[at].real(), frequency) : speed;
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
