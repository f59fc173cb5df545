#include "drivers/helmholtz/material_files.hpp"

#include <lytikos/io/npy_header.hpp>

#include "drivers/frame/program.hpp"
#include "drivers/helmholtz/choices.hpp"
#include "io/internal/numbers.hpp"

namespace lytikos::drivers {
namespace {

std::string shape_text(const std::vector<Index>& shape) {
  io::NpyHeader header;
  header.shape = shape;
  return header.shape_text();
}

}  // namespace

MaterialFiles::MaterialFiles(const Communicator& world, const Options& options, bool has_gathers)
    : holds_indices_(options.given("index")) {
  io::StatedLayout stated{{}, options.choice(order_setting), options.choice(byte_order_setting)};
  if (options.given("shape")) stated.shape = options.integers("shape", 'x', 1, INT32_MAX);
  if (stated.shape.size() == 1 || stated.shape.size() > 3)
    options.refuse("shape", "expected NXxNYxNZ, or NXxNZ for a 2D model");
  const std::vector<Index> line_bytes = options.integers("line-bytes", ',', 1, 237);
  if (line_bytes.size() != 2) options.refuse("line-bytes", "expected INLINE,CROSSLINE");
  stated.line_bytes = {static_cast<int>(line_bytes[0]), static_cast<int>(line_bytes[1])};
  stated.ibm_floats = options.choice(segy_format_setting);
  bool any_is_raw = false, any_is_segy = false;
  const auto open = [&](const std::string& name) {
    const bool raw = io::model_format(options.text(name)) == io::ModelFormat::raw;
    any_is_raw = any_is_raw || raw;
    any_is_segy = any_is_segy || io::model_format(options.text(name)) == io::ModelFormat::segy;
    io::StatedLayout layout = stated;
    layout.holds_speeds = name == "velocity";
    if (raw && speed_) layout.shape = shape();
    if (raw && layout.shape.empty())
      options.refuse(name, "expected .npy, .sgy or .segy, or raw float32 with --shape");
    auto file = io::open_model(world, options.text(name), layout);
    const std::vector<Index>& wanted = speed_ ? shape() : stated.shape;
    if (!wanted.empty() && file->shape() != wanted) {
      options.refuse(name, "its shape is " + shape_text(file->shape()) + ", and the model's is " +
                               shape_text(wanted));
    }
    if (speed_ && file->holds_complex()) options.refuse(name, "expected real numbers");
    if (!file->warning().empty()) warn(world, file->warning() + "; see --order and --shape");
    return file;
  };
  speed_ = open(holds_indices_ ? "index" : "velocity");
  if (options.given("density")) density_ = open("density");
  if (options.given("quality")) {
    if (io::to_real(options.text("quality"))) uniform_quality_ = options.positive("quality");
    else quality_ = open("quality");
  }
  if (options.given("absorption")) {
    law_ = {options.real(absorption_power_setting.name), options.choice(units_setting)};
    if (io::to_real(options.text("absorption"))) uniform_absorption_ = options.real("absorption");
    else absorption_ = open("absorption");
  }
  for (const char* name : {"absorption-power", "units"}) {
    if (options.given(name) && !law_) options.refuse(name, "it goes with --absorption");
  }
  for (const char* name : {"order", "byte-order"}) {
    if (options.given(name) && !any_is_raw)
      options.refuse(name, "it goes with raw floats; .npy and SEG-Y tell their own");
  }
  for (const char* name : {"line-bytes", "segy-format"}) {
    const bool has_use = any_is_segy || (has_gathers && name == segy_format_setting.name);
    if (options.given(name) && !has_use) options.refuse(name, "it goes with SEG-Y");
  }
}

double MaterialFiles::bytes_of(Range planes) const {
  const int numbers = (speed_->holds_complex() ? 2 : 1) + (density_ ? 1 : 0) + (quality_ ? 1 : 0) +
                      (absorption_ ? 1 : 0);
  return 8.0 * numbers * planes.size() * (shape().size() == 3 ? shape()[1] : 1) * shape().back();
}

Material MaterialFiles::read(Range planes) const {
  return {planes,
          speed_->read(planes),
          holds_indices_,
          density_ != nullptr,
          density_ ? density_->read(planes) : ModelArray{},
          quality_ ? quality_->read(planes) : ModelArray{{}, {}, uniform_quality_},
          law_,
          absorption_ ? absorption_->read(planes) : ModelArray{{}, {}, uniform_absorption_}};
}

}  // namespace lytikos::drivers
