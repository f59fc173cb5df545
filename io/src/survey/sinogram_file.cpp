#include <lytikos/comm/memory_check.hpp>
#include <lytikos/io/npy_reader.hpp>
#include <lytikos/io/sinogram_file.hpp>
#include <lytikos/io/table.hpp>

namespace lytikos::io {
namespace {

void read_fields(const Communicator& comm, NpyReader file, Sinogram& sinogram) {
  const std::vector<Index>& shape = file.shape();
  require((shape.size() == 2 || shape.size() == 3) && file.header().data_bytes() > 0,
          file.path() + ": expected the shape (views, columns) or (views, rows, columns), not " +
              file.header().shape_text());
  require(file.holds_complex(), file.path() +
                                    ": expected complex fields; those of a phase and an amplitude "
                                    "are amplitude * exp(1j * phase)");
  sinogram.rows = shape.size() == 3 ? shape[1] : 0;
  sinogram.columns = shape.back();
  const Index size = larger<Index>(sinogram.rows, 1) * sinogram.columns;
  require_memory(comm, {16.0 * shape[0] * size});
  comm.collectively([&] {
    std::vector<Kokkos::complex<float>> values(shape[0] * size);
    if (shape.size() == 2) file.read({{0, shape[0]}, {0, shape[1]}}, values.data(), {size, 1});
    else
      file.read({{0, shape[0]}, {0, shape[1]}, {0, shape[2]}}, values.data(), {size, shape[2], 1});
    sinogram.fields.assign(values.begin(), values.end());
  });
}

void read_angles(const Communicator& comm, NpyReader file, Sinogram& sinogram) {
  const std::vector<Index>& shape = file.shape();
  require((shape.size() == 1 || (shape.size() == 2 && shape[1] == 2)) && shape[0] > 0,
          file.path() + ": expected the shape (views,) or (views, 2), not " +
              file.header().shape_text());
  comm.collectively([&] {
    sinogram.angles.resize(shape[0]);
    if (shape.size() == 1) return file.read({{0, shape[0]}}, sinogram.angles.data(), {1});
    sinogram.tilts.resize(shape[0]);
    file.read({{0, shape[0]}, {0, 1}}, sinogram.angles.data(), {1, 1});
    file.read({{0, shape[0]}, {1, 2}}, sinogram.tilts.data(), {1, 1});
  });
}

}  // namespace

Sinogram read_sinogram(const Communicator& comm, const std::string& fields,
                       const std::string& angles, Warnings& warnings) {
  Sinogram sinogram;
  read_fields(comm, {comm, fields}, sinogram);
  if (extension_of(angles) == ".npy") {
    read_angles(comm, {comm, angles}, sinogram);
    return sinogram;
  }
  const auto take = [&](const TableRow& row) {
    sinogram.angles.push_back(row.at("angle"));
    if (row.count("tilt") > 0) sinogram.tilts.push_back(row.at("tilt"));
  };
  for (const std::string& warning :
       read_table(read_text_file(comm, angles), {"angle"}, {"tilt"}, take))
    warnings.push_back(warning);
  return sinogram;
}

}  // namespace lytikos::io
