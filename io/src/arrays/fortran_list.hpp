// A list of numbers that one Fortran format lays out in lines, such as (16I5) or (1P3D24.15).
#pragma once

#include <memory>
#include <vector>

#include <lytikos/io/line_reader.hpp>

namespace lytikos::io {

struct FortranFormat {
  /// Refuses `text` in the current line of `lines`, unless it is one repeated field.
  FortranFormat(const LineReader& lines, const std::string& text);

  Index per_line = 1, width = 0, decimals = 0;
  /// The k of a scale factor kP.
  Index scale = 0;
};

class FortranList {
 public:
  /// The list has `length` numbers, and follows so many lines of `text`. `what` names the numbers.
  FortranList(std::unique_ptr<std::istream> text, const std::string& name, Index lines_before,
              const FortranFormat& format, Index length, const char* what);

  const LineReader& lines() const { return lines_; }
  Index last_line() const { return lines_before_ + divide_up(length_, format_.per_line); }

  Index next_integer();
  double next_real();

 private:
  const std::string& next_field();

  std::unique_ptr<std::istream> text_;
  LineReader lines_;
  FortranFormat format_;
  Index lines_before_, length_, read_ = 0;
  const char* what_;
  std::vector<std::string> fields_;
};

}  // namespace lytikos::io
