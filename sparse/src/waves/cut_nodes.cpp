#include "sparse/src/waves/cut_nodes.hpp"

#include <algorithm>

namespace lytikos {
namespace {

/// A jump of less than this share of the value is not taken for an interface.
constexpr double least_jump = 0.02;
/// A cut changes a neighbour by at most this share of its value.
constexpr double largest_change = 0.3;

/// Places in a Star.
constexpr int before = 1, middle = 2, after = 3, across = 5;

bool lies_within_jump(double previous, double value, double next) {
  return (value - previous) * (next - value) > 0 &&
         std::abs(next - previous) > least_jump * std::abs(value);
}

/// Returns what the middle node moves from its neighbour `before` to its neighbour `after`.
/// Each factor fades smoothly, so that an inversion has a gradient.
template <class Number>
Number flux(const Star<Number>& v) {
  using std::real;
  const double least = std::min(real(v[before]), real(v[after]));
  if (least <= 0 || !lies_within_jump(real(v[before]), real(v[middle]), real(v[after]))) return 0;
  const Number jump = v[after] - v[before];
  const auto squared_share = [&](Number part) { return part * part / (jump * jump); };

  const Number unlike_step =
      squared_share(least_jump * v[middle]) +
      2.0 * (squared_share(v[0] - v[before]) + squared_share(v[4] - v[after]));
  if (real(unlike_step) >= 1) return 0;
  // A bed that is one node thick has the same value all along it, and a curved interface has not.
  Number variation = 0;
  for (std::size_t n = across; n < v.size(); ++n) variation += squared_share(v[n] - v[middle]);
  // Two steps, on the faces of the middle node, spread the jump by this much.
  const Number variance = (v[middle] - v[before]) * (v[after] - v[middle]) / (jump * jump);
  const Number cube = variance * variance * variance;

  const Number share = variance / 4.0 * cube / (cube + 1e-6) * (1.0 - unlike_step) *
                       (1.0 - unlike_step) * variation / (variation + 0.0005);
  if (real(share) * std::abs(real(jump)) <= largest_change * least) return share * jump;
  return real(jump) > 0 ? largest_change * v[before] : -largest_change * v[after];
}

class CutFinder {
 public:
  CutFinder(const Medium& model, Range planes)
      : model_(model), planes_(planes), searched_(widened(model, planes, 1)) {
    mark_jumps();
  }

  void run(const std::function<void(const ChangedNode&)>& visit) const {
    if (std::all_of(axes_.begin(), axes_.end(), [](auto axes) { return axes == 0; })) return;
    ChangedNode changed;
    for (Index i = planes_.begin; i < planes_.end; ++i) {
      for (Index j = 0; j < model_.nodes[1]; ++j) {
        for (Index k = 0; k < model_.nodes[2]; ++k) {
          if (is_changed({i, j, k}, changed)) visit(changed);
        }
      }
    }
  }

 private:
  Properties at(const Extents& node) const {
    const std::complex<double> speed = std::apply(model_.speed, node);
    const double buoyancy = model_.density ? 1 / std::apply(model_.density, node) : 1;
    const double squared = std::norm(speed);
    return {buoyancy * (2 * speed.real() * speed.real() - squared) / (squared * squared), buoyancy};
  }

  /// The layer continues the model's faces, so no cut may change a face's nodes from within.
  bool may_be_cut(Index n, int axis) const { return n >= 2 && n < model_.nodes[axis] - 2; }

  /// A quick pass, which leaves few nodes to look at closely.
  void mark_jumps() {
    const Index nz = model_.nodes[2], size = model_.nodes[1] * nz;
    axes_.resize(searched_.size() * size);
    std::array<std::vector<Properties>, 3> window;
    const auto move_on_to = [&](Index i) {
      std::rotate(window.begin(), window.begin() + 1, window.end());
      window[2].resize(size);
      for (Index n = 0; n < size; ++n)
        window[2][n] = at({std::clamp<Index>(i, 0, model_.nodes[0] - 1), n / nz, n % nz});
    };
    if (searched_.empty()) return;
    move_on_to(searched_.begin - 1);
    move_on_to(searched_.begin);
    for (Index i = searched_.begin; i < searched_.end; ++i) {
      move_on_to(i + 1);
      const std::vector<Properties>& plane = window[1];
      for (Index n = 0; n < size; ++n) {
        const auto mark = [&](int axis, const Properties& previous, const Properties& next) {
          if (lies_within_jump(previous.kappa, plane[n].kappa, next.kappa) ||
              lies_within_jump(previous.buoyancy, plane[n].buoyancy, next.buoyancy))
            axes_[(i - searched_.begin) * size + n] |= 1U << axis;
        };
        if (may_be_cut(i, 0)) mark(0, window[0][n], window[2][n]);
        if (may_be_cut(n / nz, 1)) mark(1, plane[n - nz], plane[n + nz]);
        if (may_be_cut(n % nz, 2)) mark(2, plane[n - 1], plane[n + 1]);
      }
    }
  }

  Cut cut_at(const Extents& node, int axis, double sign) const {
    Cut cut{sign, {}, {}, {}};
    cut.nodes.fill(node);
    for (int n = 0; n < across; ++n) cut.nodes[n][axis] += n - middle;
    for (int n = 0; n < 4; ++n) {
      const int other = (axis + 1 + n / 2) % 3;
      cut.nodes[across + n][other] =
          std::clamp<Index>(node[other] + 2 * (n % 2) - 1, 0, model_.nodes[other] - 1);
    }
    for (std::size_t n = 0; n < cut.nodes.size(); ++n) {
      const Properties properties = at(cut.nodes[n]);
      cut.kappa[n] = properties.kappa;
      cut.buoyancy[n] = properties.buoyancy;
    }
    return cut;
  }

  bool is_changed(const Extents& node, ChangedNode& changed) const {
    changed.cuts.clear();
    Properties gain{0, 0};
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {-1, 1}) {
        Extents beside = node;
        beside[axis] += side;
        if (!may_be_cut(beside[axis], axis) ||
            (axes_[place_of(model_, searched_.begin, beside)] >> axis) % 2 == 0)
          continue;
        const Cut& cut = changed.cuts.emplace_back(cut_at(beside, axis, -side));
        gain.kappa += cut.sign * flux(cut.kappa);
        gain.buoyancy += cut.sign * flux(cut.buoyancy);
      }
    }
    if (changed.cuts.empty()) return false;
    changed.node = node;
    changed.own = at(node);
    changed.log_factor = {gain.kappa / changed.own.kappa, gain.buoyancy / changed.own.buoyancy};
    return changed.own.kappa > 0;
  }

  const Medium& model_;
  Range planes_, searched_;
  /// For each node of the searched planes, a bit for each axis along which it lies within a jump.
  std::vector<unsigned char> axes_;
};

}  // namespace

Range widened(const Medium& model, Range planes, Index by) {
  if (planes.empty()) return planes;
  return {larger<Index>(0, planes.begin - by), smaller(model.nodes[0], planes.end + by)};
}

void for_each_changed_node(const Medium& model, Range planes,
                           const std::function<void(const ChangedNode&)>& visit) {
  CutFinder(model, planes).run(visit);
}

// An imaginary step gives the derivative to full precision.
double flux_derivative(const Star<double>& values, std::size_t n) {
  const double step = 1e-20 * std::abs(values[middle]);
  Star<std::complex<double>> stepped;
  std::copy(values.begin(), values.end(), stepped.begin());
  stepped[n].imag(step);
  return flux(stepped).imag() / step;
}

}  // namespace lytikos
