#include <numeric>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/separable.hpp>
#include <lytikos/sparse/wavefield.hpp>

#include "bindings/common/waves.hpp"
#include "bindings/python/src/arrays.hpp"

namespace lytikos::bindings {
namespace {

/// The matrix of a model at one frequency, as it is now, on vectors that every rank holds whole.
class WaveMatrix {
 public:
  using Scalar = Kokkos::complex<double>;

  WaveMatrix(WaveModel& model, double frequency);

  Index order() const { return order_; }
  /// y = Hx, or with a preconditioner's name, what that makes of x.
  void apply(const std::string& preconditioner, const WholeArray& x, const WholeArray& y);
  void radiate(const std::vector<Point>& sources, const WholeArray& b) const;
  void sample(const WholeArray& x, const std::vector<Point>& points, Phasor* values) const;
  /// `field` holds zeros, and has the model's shape.
  void on_model(const WholeArray& x, Phasor* field) const;

 private:
  const Operator<Scalar>& operator_named(const std::string& preconditioner);

  Communicator comm_;
  Slabs slabs_;
  HelmholtzOperator<Scalar> H_;
  /// Without its speeds.
  Medium model_;
  Range planes_, rows_ = {};
  Index order_ = 0;
  std::map<std::string, std::unique_ptr<const Operator<Scalar>>> preconditioners_;
};

WaveMatrix::WaveMatrix(WaveModel& model, double frequency)
    : comm_(model.comm()),
      slabs_(comm_, model.grid_at(frequency).grid()),
      H_(DefaultExecution(), slabs_, model.medium_at(frequency, slabs_), frequency),
      model_(model.shape()),
      planes_(model.planes_owned(frequency, slabs_)) {
  const std::vector<Index> sizes = comm_.all_gather(H_.local_size());
  rows_.begin = std::accumulate(sizes.begin(), sizes.begin() + comm_.rank(), Index{0});
  rows_.end = rows_.begin + H_.local_size();
  order_ = std::accumulate(sizes.begin(), sizes.end(), Index{0});
}

auto WaveMatrix::operator_named(const std::string& preconditioner) -> const Operator<Scalar>& {
  if (preconditioner.empty()) return H_;
  auto& kept = preconditioners_[preconditioner];
  if (kept) return *kept;
  if (preconditioner == "multigrid")
    kept = std::make_unique<Multigrid<Scalar>>(DefaultExecution(), H_);
  else kept = std::make_unique<Separable<Scalar>>(DefaultExecution(), H_);
  return *kept;
}

void WaveMatrix::apply(const std::string& preconditioner, const WholeArray& x,
                       const WholeArray& y) {
  const Operator<Scalar>& matrix = operator_named(preconditioner);
  for (Index j = 0; j < x.columns; ++j) {
    comm_.check_interrupt();
    const auto from = rows_of_column<Scalar>(comm_, x, rows_, j);
    const auto to = rows_of_column<Scalar>(comm_, y, rows_, j);
    matrix.apply(DefaultExecution(), from, to);
    deliver_column(comm_, to, y, rows_, j);
  }
}

void WaveMatrix::radiate(const std::vector<Point>& sources, const WholeArray& b) const {
  for (Index j = 0; j < b.columns; ++j) {
    const auto part = rows_of_column<Scalar>(comm_, b, rows_, j);
    Wavefield<Scalar>(H_).radiate(DefaultExecution(), {{sources[j]}}, part);
    deliver_column(comm_, part, b, rows_, j);
  }
}

void WaveMatrix::sample(const WholeArray& x, const std::vector<Point>& points,
                        Phasor* values) const {
  const std::vector<Phasor> data = Wavefield<Scalar>(H_).sample(
      DefaultExecution(), rows_of_column<Scalar>(comm_, x, rows_, 0), points);
  std::copy(data.begin(), data.end(), values);
}

void WaveMatrix::on_model(const WholeArray& x, Phasor* field) const {
  const DefaultExecution exec;
  const Wavefield<Scalar> waves(H_);
  const auto part = rows_of_column<Scalar>(comm_, x, rows_, 0);
  const auto own = waves.on_grid(exec, part, model_, planes_);
  const Index plane = model_.nodes[1] * model_.nodes[2];
  std::copy_n(reinterpret_cast<const Phasor*>(own.data()), own.size(),
              field + planes_.begin * plane);
  comm_.sum(reinterpret_cast<double*>(field), 2 * model_.nodes[0] * plane);
}

}  // namespace

void bind_wave_operator(nb::module_& module) {
  using PythonMatrix = Held<WaveMatrix>;
  using Coordinates = std::vector<double>;
  nb::class_<PythonMatrix>(module, "WaveMatrix")
      .def(nb::new_([](const Held<Waves>& waves, double frequency) {
        return PythonMatrix::from([&] { return new WaveMatrix(waves->model(), frequency); });
      }))
      .def_prop_ro("order", [](const PythonMatrix& H) { return H->order(); })
      .def(
          "apply",
          [](const PythonMatrix& H, const std::string& name, const AnyArray& x, const AnyArray& y) {
            call_library([&](Warnings&) { H->apply(name, whole(x), whole(y)); });
          })
      .def("radiate",
           [](const PythonMatrix& H, const Held<Waves>& waves, const Coordinates& at,
              const AnyArray& b) {
             call_library(
                 [&](Warnings&) { H->radiate(waves->points_in_model("source ", at), whole(b)); });
           })
      .def("sample",
           [](const PythonMatrix& H, const Held<Waves>& waves, const AnyArray& x,
              const Coordinates& at, const HostArray<Phasor>& values) {
             call_library([&](Warnings&) {
               H->sample(whole(x), waves->points_in_model("receiver ", at), values.data());
             });
           })
      .def("on_model",
           [](const PythonMatrix& H, const AnyArray& x, const HostArray<Phasor>& field) {
             call_library([&](Warnings&) { H->on_model(whole(x), field.data()); });
           });
}

}  // namespace lytikos::bindings
