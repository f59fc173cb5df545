// Fields against exact ones, with their phase. The speed is 1 and so is the wavelength.
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

constexpr double wavenumber = 2 * math::pi;

/// A uniform box for the classic operator, with a layer of 1.5 wavelengths.
Medium uniform_box(double side, const Point& spacing) {
  Medium medium = classic({{}, spacing, [](Index, Index, Index) { return 1; }});
  for (int axis = 0; axis < 3; ++axis) {
    medium.nodes[axis] = std::lround(side / spacing[axis]) + 1;
    medium.layer[axis] = std::lround(1.5 / spacing[axis]);
  }
  return medium;
}

Phasors field_at(const Medium& medium, const std::vector<PointSource>& sources,
                 const std::vector<Point>& points, double tolerance = 1e-4) {
  const Exec exec;
  const Slabs slabs(MPI_COMM_WORLD, medium.grid());
  const HelmholtzOperator<ComplexDouble> H(exec, slabs, medium, 1);
  const Wavefield waves(H);
  const auto b = H.make_vector(exec), x = H.make_vector(exec);
  waves.radiate(exec, sources, b);
  EXPECT_TRUE(cocg(exec, H, Multigrid(exec, H), b, x, {tolerance}));
  return waves.sample(exec, x, points);
}

double separation(const Point& a, const Point& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

Phasor green(const Point& a, const Point& b, Phasor k = wavenumber) {
  return std::exp(Phasor(0, 1) * k * separation(a, b)) / (4 * math::pi * separation(a, b));
}

/// The error at random points of the model that lie 0.5 to 1.5 wavelengths from the source.
double error_around(const Medium& medium, const Point& source,
                    const std::function<Phasor(const Point&)>& exact) {
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> fraction;
  std::vector<Point> points;
  Phasors expected;
  while (points.size() < 300) {
    Point point;
    for (int a = 0; a < 3; ++a)
      point[a] = fraction(engine) * (medium.nodes[a] - 1) * medium.spacing[a];
    if (std::abs(separation(point, source) - 1) > 0.5) continue;
    points.push_back(point);
    expected.push_back(exact(point));
  }
  return relative_error(field_at(medium, {{source}}, points), expected);
}

double error_against_green(const Medium& medium, const Point& source, Phasor k = wavenumber) {
  return error_around(medium, source, [&](const Point& at) { return green(at, source, k); });
}

TEST(Physics, APointSourceGivesGreensFunction) {
  const Medium medium = uniform_box(3, {0.1, 0.1, 0.1});
  EXPECT_LT(error_against_green(medium, {1.5, 1.5, 1.5}), 0.025);
  EXPECT_LT(error_against_green(medium, {1.45, 1.53, 1.55}), 0.025);
}

TEST(Physics, ThePlainStencilIsOfSecondOrder) {
  const auto error = [](double h) {
    Medium medium = uniform_box(2, {h, h, h});
    medium.dispersion_correction = false;
    return error_against_green(medium, {1, 1, 1});
  };
  const double coarse = error(0.1);
  EXPECT_LT(coarse, 0.09);
  EXPECT_NEAR(std::log2(coarse / error(0.05)), 2, 0.25);
}

TEST(Physics, SpacingsMayDiffer) {
  EXPECT_LT(error_against_green(uniform_box(2, {0.08, 0.1, 0.05}), {0.9, 1.03, 1.1}), 0.03);
}

TEST(Physics, AComplexSpeedAttenuates) {
  const Phasor speed(1, -0.1);
  Medium medium = uniform_box(2, {0.1, 0.1, 0.1});
  medium.speed = [=](Index, Index, Index) { return speed; };
  EXPECT_LT(error_against_green(medium, {1, 1, 1}, wavenumber / speed), 0.025);
}

TEST(Physics, AFreeSurfaceMirrorsTheSource) {
  for (const auto& [axis, end, depth] : {std::tuple{2, 0, 0.04}, {0, 1, 0.3}}) {
    Medium medium = uniform_box(2, {0.1, 0.1, 0.1});
    medium.free_surface[axis][end] = true;
    Point source{1, 1, 1}, image = source;
    source[axis] = end == 0 ? depth : 2 - depth;
    image[axis] = end == 0 ? -depth : 2 + depth;
    const auto exact = [&](const Point& at) { return green(at, source) - green(at, image); };
    EXPECT_LT(error_around(medium, source, exact), 0.04);
  }
}

TEST(Physics, ALineSourceGivesHankelsFunction) {
  Medium medium = uniform_box(3, {0.1, 1, 0.08});
  medium.planar = true;
  medium.nodes[1] = 1;
  const Point source{1.52, 0, 1.47};
  const auto exact = [&](const Point& at) {
    const double kr = wavenumber * separation(at, source);
    return Phasor(0, 0.25) * Phasor(j0(kr), y0(kr));
  };
  EXPECT_LT(error_around(medium, source, exact), 0.03);
}

TEST(Physics, SourceAndReceiverMayChangePlaces) {
  Medium medium = rough_medium({14, 12, 13}, 5);
  medium.spacing = {0.1, 0.08, 0.09};
  medium.free_surface[2][0] = true;
  const Point a{0.23, 0.71, 0.05}, b{1.18, 0.12, 0.97};
  EXPECT_LT(
      relative_error(field_at(medium, {{a}}, {b}, 1e-11), field_at(medium, {{b}}, {a}, 1e-11)),
      1e-8);
}

}  // namespace
}  // namespace lytikos::test
