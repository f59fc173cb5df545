// With seven points the speeds are in the diagonal D of A = L − D, and in the gains g of R and b.
// With γ = g′/g at each node,
//
//   δR x = R T δc,   δb − δA x = S δc,   T = γ x,   S = D′ x + b′.
#include "sparse/src/waves/contrast_source.hpp"
#include "sparse/src/waves/sensitivity.hpp"

namespace lytikos {
namespace {

/// Turns x into T and b into S. Point sources carry the gain, so b′ = γ b. A plane wave's source is
/// a constant less A times `incident`, so there x + incident stands for x, and b′ drops out.
template <class Scalar>
struct ShotDerivatives {
  const Scalar *gain_derivative, *mass_derivative, *incident;
  Scalar *x, *b;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    const Scalar total = incident ? x[n] + incident[n] : x[n];
    const Scalar of_source = incident ? Scalar() : gain_derivative[n] * b[n];
    b[n] = mass_derivative[n] * total + of_source;
    x[n] = gain_derivative[n] * total;
  }
};

template <class Scalar>
struct ProductOfEntries {
  const Scalar *u, *v;
  Scalar* result;
  bool adds;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    result[n] = adds ? result[n] + u[n] * v[n] : u[n] * v[n];
  }
};

template <class Scalar, class Exec>
class NodeSensitivity final : public Sensitivity<Scalar, Exec> {
 public:
  NodeSensitivity(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                  const Probe<Scalar, Exec>& receivers)
      : H_(H),
        receivers_(receivers),
        gain_derivative_(H.make_vector(exec)),
        mass_derivative_(H.make_vector(exec)),
        model_(H.make_vector(exec)) {
    const Discretization& scheme = H.scheme();
    using Coefficient = SpeedCoefficient<Scalar>;
    fill_by_speed(exec, H.slabs(), H.medium(), scheme, gain_derivative_.data(),
                  {scheme.mass_of_speed(), Coefficient::log_gain_derivative});
    fill_by_speed(exec, H.slabs(), H.medium(), scheme, mass_derivative_.data(),
                  {scheme.mass_of_speed(), Coefficient::mass_derivative});
  }

  void set_change(const Exec& exec, const WaveModel::Derivatives& change) override {
    const Range planes = H_.medium().planes_read(H_.slabs());
    fill_rows(exec, H_.slabs(), model_.data(), [&](Index i, Index j, Scalar* row) {
      for (Index k = 0; k < H_.slabs().grid()[2]; ++k) {
        row[k] = from_host<Scalar>(
            change[place_among(H_.medium(), planes, H_.scheme().node_of(i, j, k))]);
      }
    });
  }

  std::vector<HostComplex> apply(const Exec& exec, const ShotVectors<Scalar>& shot) override {
    differentiate(exec, shot);
    multiply(exec, {model_.data(), shot.b, shot.second_b, /*adds=*/false});
    multiply(exec, {model_.data(), shot.x, shot.x, /*adds=*/false});
    return receivers_.sample(exec, shot.x, shot.receivers);
  }

  void add_transpose(const Exec& exec, const ShotVectors<Scalar>& shot,
                     const std::vector<HostComplex>&) override {
    differentiate(exec, shot);
    multiply(exec, {shot.second_b, shot.x, model_.data(), /*adds=*/true});
    multiply(exec, {shot.second_x, shot.b, model_.data(), /*adds=*/true});
  }

  WaveModel::Derivatives sum(const Exec& exec) const override {
    return sum_over_sites(exec, H_, {H_.slabs().grid(), H_.slabs().planes()}, model_.data());
  }

 private:
  /// A plane wave's b is not needed, so the wave takes its place.
  void differentiate(const Exec& exec, const ShotVectors<Scalar>& shot) const {
    if (shot.incident) fill_with_incident(exec, H_, *shot.incident, shot.b);
    for_each_entry("lytikos::linearization", exec, H_.local_size(), 1,
                   ShotDerivatives<Scalar>{gain_derivative_.data(), mass_derivative_.data(),
                                           shot.incident ? shot.b : nullptr, shot.x, shot.b});
  }

  void multiply(const Exec& exec, const ProductOfEntries<Scalar>& product) const {
    for_each_entry("lytikos::linearization", exec, H_.local_size(), 1, product);
  }

  const HelmholtzOperator<Scalar, Exec>& H_;
  const Probe<Scalar, Exec>& receivers_;
  /// γ and D′.
  Array<Scalar, Exec> gain_derivative_, mass_derivative_;
  /// δc, or the sum.
  Array<Scalar, Exec> model_;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<Sensitivity<Scalar, Exec>> node_sensitivity(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
    const Probe<Scalar, Exec>& receivers) {
  return std::make_unique<NodeSensitivity<Scalar, Exec>>(exec, H, receivers);
}

#define INSTANTIATE(S, Exec)                                       \
  template std::unique_ptr<Sensitivity<S, Exec>> node_sensitivity( \
      const Exec&, const HelmholtzOperator<S, Exec>&, const Probe<S, Exec>&);
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
