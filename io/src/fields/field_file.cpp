#include <filesystem>
#include <sstream>

#include <lytikos/io/array_writer.hpp>
#include <lytikos/io/field_file.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/fields/hdf5_file.hpp"

namespace lytikos::io {
namespace {

void write_npy_fields(const OutputFile& file, const FieldLayout& layout,
                      const std::function<void(const FieldSink&)>& produce) {
  const Extents& n = layout.medium.nodes;
  // Of the axes (solve, x, y, z), those that the file has.
  const auto kept = [&](auto axes) {
    if (layout.medium.planar) axes.erase(axes.begin() + 2);
    if (layout.solves == 1) axes.erase(axes.begin());
    return axes;
  };
  const std::vector<Index> shape = kept(std::vector{layout.solves, n[0], n[1], n[2]});
  const NpyHeader header = layout.single ? npy_header_of<Kokkos::complex<float>>(shape, false)
                                         : npy_header_of<Kokkos::complex<double>>(shape, false);
  write_array(file, header, [&](const WriteBox& put) {
    produce([&](const FieldSlab& slab) {
      if (slab.planes.empty()) return;
      put(kept(Box{{slab.solve, slab.solve + 1}, slab.planes, {0, n[1]}, {0, n[2]}}), slab.values,
          kept(std::vector<Index>{0, n[1] * n[2], n[2], 1}));
    });
  });
}

/// XDMF lists extents and spacings from z to x. Solves pass for steps in time.
std::string xdmf_for(const std::string& data_name, const FieldLayout& layout) {
  const Extents& n = layout.medium.nodes;
  const Point& h = layout.medium.spacing;
  const std::string extents = "Dimensions=\"" + std::to_string(n[2]) + " " + std::to_string(n[1]) +
                              " " + std::to_string(n[0]) + "\"";
  const char* const triple =
      R"(        <DataItem Dimensions="3" NumberType="Float" Precision="8">)";
  std::ostringstream text;
  text.precision(15);
  text << "<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n  <Domain>\n"
       << R"(   <Grid Name="solves" GridType="Collection" CollectionType="Temporal">)" << '\n';
  for (Index solve = 0; solve < layout.solves; ++solve) {
    text << "    <Grid Name=\"" << hdf5_group(solve) << "\">\n      <Time Value=\"" << solve
         << "\"/>\n      <Topology TopologyType=\"3DCoRectMesh\" " << extents << "/>\n"
         << "      <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n"
         << triple << "0 0 0</DataItem>\n"
         << triple << h[2] << ' ' << h[1] << ' ' << h[0] << "</DataItem>\n      </Geometry>\n";
    for (const char* part : hdf5_parts) {
      text << "      <Attribute Name=\"" << part << "\" Center=\"Node\">\n        <DataItem "
           << extents << R"( Format="HDF" NumberType="Float" Precision=")"
           << (layout.single ? 4 : 8) << "\">" << data_name << ":/" << hdf5_group(solve) << '/'
           << part << "</DataItem>\n      </Attribute>\n";
    }
    text << "    </Grid>\n";
  }
  text << "   </Grid>\n  </Domain>\n</Xdmf>\n";
  return text.str();
}

}  // namespace

FieldFile::FieldFile(const Communicator& world, const std::string& path) : data_(world, path) {
  std::filesystem::path name(path);
  if (extension_of(path) != ".h5") return;
  require(has_hdf5, "cannot write " + path + ": this build has no parallel HDF5; use .npy");
  require(name.filename().string().find_first_of("&<:") == std::string::npos,
          "cannot write " + path + ": XDMF cannot refer to a name with &, < or : in it");
  description_.emplace(world, name.replace_extension(".xdmf"));
}

void FieldFile::write(const FieldLayout& layout,
                      const std::function<void(const FieldSink&)>& produce) const {
  if (!description_) return write_npy_fields(data_, layout, produce);
  if constexpr (has_hdf5) write_hdf5_fields(data_, layout, produce);
  description_->write_text(xdmf_for(std::filesystem::path(data_.path()).filename(), layout));
}

}  // namespace lytikos::io
