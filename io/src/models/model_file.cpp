#include <lytikos/io/npy_reader.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/input_file.hpp"
#include "io/src/models/formats.hpp"
#include "io/src/shared_files.hpp"

namespace lytikos::io {
namespace {

class ArrayModel final : public ModelFile {
 public:
  explicit ArrayModel(NpyReader file, std::string warning = {})
      : file_(std::move(file)), warning_(std::move(warning)) {}

  const std::vector<Index>& shape() const override { return file_.shape(); }
  bool holds_complex() const override { return file_.holds_complex(); }
  std::string warning() const override { return warning_; }

  ModelArray read(Range planes) override {
    ModelArray array;
    if (holds_complex()) read_into(array.complexes, planes);
    else read_into(array.reals, planes);
    return array;
  }

 private:
  template <class Value>
  void read_into(std::vector<Value>& values, Range planes) {
    const bool planar = shape().size() == 2;
    const Index ny = planar ? 1 : shape()[1], nz = shape().back();
    values.resize(planes.size() * ny * nz);
    if (values.empty()) return;
    if (planar) file_.read({planes, {0, nz}}, values.data(), {nz, 1});
    else file_.read({planes, {0, ny}, {0, nz}}, values.data(), {ny * nz, nz, 1});
  }

  NpyReader file_;
  std::string warning_;
};

void check_axes(const std::string& path, const std::vector<Index>& shape) {
  NpyHeader header;
  header.shape = shape;
  require(shape.size() == 2 || shape.size() == 3,
          path + ": expected the shape (nx, ny, nz) or (nx, nz), not " + header.shape_text());
}

}  // namespace

ModelFormat model_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return ModelFormat::npy;
  return extension == ".sgy" || extension == ".segy" ? ModelFormat::segy : ModelFormat::raw;
}

std::unique_ptr<ModelFile> open_model(const Communicator& comm, const std::string& path,
                                      const StatedLayout& stated) {
  const ModelFormat format = model_format(path);
  if (format == ModelFormat::npy) {
    NpyReader file(comm, path);
    check_axes(path, file.shape());
    return std::make_unique<ArrayModel>(std::move(file));
  }
  if (format == ModelFormat::raw || !stated.shape.empty()) check_axes(path, stated.shape);
  if (format == ModelFormat::segy) return open_segy(comm, path, stated);
  require_seen_by_all(comm, path, "cannot read " + path, "file");
  NpyHeader header;
  std::string warning;
  comm.collectively([&] {
    std::ifstream file;
    open_input(file, path);
    header = raw_header(file, path, stated);
    warning = warning_of_order(file, path, header);
  });
  return std::make_unique<ArrayModel>(NpyReader(comm, path, header), warning);
}

}  // namespace lytikos::io
