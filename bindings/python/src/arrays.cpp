#include "bindings/python/src/arrays.hpp"

#include <numeric>

#include <nanobind/stl/vector.h>

#include <lytikos/core/compat/device.hpp>

#include "bindings/common/array_checksum.hpp"

namespace lytikos::bindings {
namespace {

/// In the order of ScalarType.
const std::array<nb::dlpack::dtype, 4> dlpack_types{nb::dtype<float>(), nb::dtype<double>(),
                                                    nb::dtype<std::complex<float>>(),
                                                    nb::dtype<std::complex<double>>()};

ScalarType type_of(const AnyArray& array) {
  const auto* const found = std::find(dlpack_types.begin(), dlpack_types.end(), array.dtype());
  if (found == dlpack_types.end())
    throw nb::type_error("an array on a device must be float32, float64, complex64 or complex128");
  return static_cast<ScalarType>(found - dlpack_types.begin());
}

/// Its shape, its steps, its ScalarType, and whether it may be written.
nb::tuple describe(nb::handle exporter) {
  AnyArray array;
  if (!nb::try_cast(exporter, array, false)) {
    // nanobind drops the exporter's own exception, which names the cause.
    exporter.attr("__dlpack__")();
    throw nb::type_error("the array's __dlpack__ gave no array that Lytikos can read");
  }
  const std::vector<Index> shape(array.shape_ptr(), array.shape_ptr() + array.ndim()),
      steps(array.stride_ptr(), array.stride_ptr() + array.ndim());
  nb::ndarray<> writable;
  static_cast<void>(whole(array));
  return nb::make_tuple(shape, steps, static_cast<int>(type_of(array)),
                        nb::try_cast(exporter, writable, false));
}

/// `steps` leave no gaps.
nb::ndarray<nb::array_api> empty_on_device(const std::vector<std::size_t>& shape,
                                           const std::vector<std::int64_t>& steps, int type) {
  using Bytes = Held<Array<char, DefaultExecution>>;
  const Index count = std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies<>());
  auto* const bytes = new Bytes(Bytes::from([&] {
    return new Array<char, DefaultExecution>(allocate<char, DefaultExecution>(
        "lytikos::array", larger<Index>(count, 1), dlpack_types.at(type).bits / 8));
  }));
  const nb::capsule owner(bytes, [](void* held) noexcept { delete static_cast<Bytes*>(held); });
  return {(*bytes)->data(),
          shape.size(),
          shape.data(),
          owner,
          steps.data(),
          dlpack_types.at(type),
          static_cast<int>(device_kind()),
          device_number()};
}

/// `to` has no gaps. On the host of a GPU build it is stored by columns.
void copy_array(const Ranks& alone, const AnyArray& from, const AnyArray& to) {
  const WholeArray source = whole(from), target = whole(to);
  call_library([&](Warnings&) {
    with_scalar(source.type, [&](auto scalar) {
      using Arrays = WholeArrays<decltype(scalar)>;
      auto matrix = Arrays::room_for(target, Distribution(*alone, source.rows, source.columns));
      Arrays::load(source, matrix);
      Arrays::deliver(matrix, target);
    });
  });
}

std::uint64_t checksum_of_buffer(nb::handle array) {
  Py_buffer view{};
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES) != 0) throw nb::python_error();
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&view, PyBuffer_Release);
  return checksum_of({view.buf,
                      view.itemsize,
                      {view.shape, view.shape + view.ndim},
                      {view.strides, view.strides + view.ndim}});
}

}  // namespace

WholeArray whole(const AnyArray& array) {
  const bool on_device = array.device_type() != nb::device::cpu::value;
  const int kind = array.device_type() == nb::device::cuda_managed::value ? nb::device::cuda::value
                                                                          : array.device_type();
  if (on_device &&
      (kind != static_cast<int>(device_kind()) || array.device_id() != device_number()))
    throw InvalidArgument("the array is on DLPack's device (" + std::to_string(kind) + ", " +
                          std::to_string(array.device_id()) + "), and Lytikos works on (" +
                          std::to_string(static_cast<int>(device_kind())) + ", " +
                          std::to_string(device_number()) + ") with its backend " +
                          DefaultExecution::name());
  require(array.ndim() == 1 || array.ndim() == 2, "expected a vector or a matrix");
  const auto rows = static_cast<Index>(array.shape(0));
  const auto columns = static_cast<Index>(array.ndim() == 2 ? array.shape(1) : 1);
  // The step along an axis of one entry may be anything.
  return {const_cast<void*>(array.data()),
          type_of(array),
          rows,
          columns,
          rows > 1 ? array.stride(0) : 1,
          columns > 1 ? array.stride(1) : rows,
          on_device};
}

void bind_arrays(nb::module_& module) {
  module.def("describe", describe);
  module.def("empty_on_device", empty_on_device);
  module.def("copy", copy_array);
  module.def("checksum", checksum_of_buffer);
}

}  // namespace lytikos::bindings
