#pragma once

#include <vector>

#include <lytikos/io/field_file.hpp>

namespace lytikos::io {

/// A PNG of the real part of a field on the planes through one point, with the model's interfaces
/// and a colour bar. All calls are collective.
class Plot {
 public:
  /// Refuses a path that cannot be written.
  Plot(const Communicator& world, const std::string& path);

  /// Gathers the slices. The medium's speeds must be available on the planes `known`.
  void cut(const Medium& medium, Range known, const FieldSlab& field, const Point& through);
  void write() const;

  struct Slice {
    /// The axes that run rightward and downward, and the one that is fixed, at `position`.
    int across, down, normal;
    double position;
    Index columns, rows;
    double width, height;
    /// By rows. A speed of zero is unknown.
    std::vector<double> values = {}, speeds = {};
  };

 private:
  OutputFile file_;
  std::vector<Slice> slices_;
};

}  // namespace lytikos::io
