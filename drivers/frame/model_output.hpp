#pragma once

#include <lytikos/io/array_writer.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos::drivers {

/// Writes a value for each node of a model, whose planes the ranks share evenly. Collective.
template <class Scalar>
void write_nodes(const io::OutputFile& file, const Medium& model,
                 const std::vector<Scalar>& values) {
  const Extents& n = model.nodes;
  const Range share = Range{0, n[0]}.share(file.comm().rank(), file.comm().size());
  std::vector<Index> shape{n[0], n[1], n[2]}, strides{n[1] * n[2], n[2], 1};
  io::Box box{share, {0, n[1]}, {0, n[2]}};
  if (model.planar) {
    shape = {n[0], n[2]};
    strides = {n[2], 1};
    box = {share, {0, n[2]}};
  }
  io::write_array(file, io::npy_header_of<Scalar>(shape, false),
                  [&](const io::WriteBox& write) { write(box, values.data(), strides); });
}

}  // namespace lytikos::drivers
