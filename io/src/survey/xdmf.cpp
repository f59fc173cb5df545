#include "io/src/survey/xdmf.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>

#include <nlohmann/json.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/survey/field_store.hpp"

namespace lytikos::io {
namespace {

bool is_utf8(const std::string& text) {
  using Handler = nlohmann::json::error_handler_t;
  const nlohmann::json json = text;
  return json.dump(-1, ' ', false, Handler::ignore) == json.dump(-1, ' ', false, Handler::replace);
}

/// XDMF lists extents and spacings from z to x.
void write_grid(std::ostream& text, const std::string& data_name, const SurveyLayout& layout,
                Index solve) {
  const Extents& n = layout.medium.nodes;
  const Point &h = layout.medium.spacing, &origin = layout.medium.origin;
  const std::string extents = "Dimensions=\"" + std::to_string(n[2]) + " " + std::to_string(n[1]) +
                              " " + std::to_string(n[0]) + "\"";
  const char* const triple =
      R"(        <DataItem Dimensions="3" Format="XML" NumberType="Float" Precision="8">)";
  text << "    <Grid Name=\"" << hdf5_group(solve) << "\">\n      <Time Value=\"" << solve
       << "\"/>\n      <Topology TopologyType=\"3DCoRectMesh\" " << extents << "/>\n"
       << "      <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n"
       << triple << origin[2] << ' ' << origin[1] << ' ' << origin[0] << "</DataItem>\n"
       << triple << h[2] << ' ' << h[1] << ' ' << h[0] << "</DataItem>\n      </Geometry>\n";
  for (const char* part : hdf5_parts) {
    text << "      <Attribute Name=\"" << part << "\" Center=\"Node\">\n        <DataItem "
         << extents << R"( Format="HDF" NumberType="Float" Precision=")" << (layout.single ? 4 : 8)
         << "\">" << data_name << ":/" << hdf5_group(solve) << '/' << part
         << "</DataItem>\n      </Attribute>\n";
  }
  text << "    </Grid>\n";
}

}  // namespace

void require_xdmf_name(const std::string& data_path) {
  const std::string name = std::filesystem::path(data_path).filename();
  const std::string refusal = "cannot write " + data_path + ": XDMF cannot refer to a name ";
  require(name.find_first_of("&<:") == std::string::npos, refusal + "with &, < or : in it");
  const bool has_control =
      std::any_of(name.begin(), name.end(), [](unsigned char byte) { return byte < ' '; });
  require(!has_control && is_utf8(name), refusal + "that is not plain UTF-8 text");
}

void write_xdmf(const OutputFile& file, const std::string& data_path, const SurveyLayout& layout) {
  std::string name = std::regex_replace(std::filesystem::path(data_path).filename().string(),
                                        std::regex(">"), "&gt;");
  // VTK's older reader drops what it takes for blanks before a name, and all but ASCII is that.
  if (static_cast<signed char>(name.front()) <= ' ') name.insert(0, "./");
  file.write([&](const std::string& temporary) {
    on_first_rank(file.comm(), [&] {
      std::ofstream text(temporary, std::ios::binary);
      text.imbue(std::locale::classic());
      text.precision(15);
      text << "<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n  <Domain>\n"
           << R"(   <Grid Name="solves" GridType="Collection" CollectionType="Temporal">)" << '\n';
      for (Index solve = 0; solve < layout.solves; ++solve) write_grid(text, name, layout, solve);
      text << "   </Grid>\n  </Domain>\n</Xdmf>\n";
      if (!text.flush()) refuse_to_write(file.path());
    });
  });
}

}  // namespace lytikos::io
