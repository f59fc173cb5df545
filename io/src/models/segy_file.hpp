// The SEG-Y format, revisions 0 to 2: a text header, a binary header, perhaps more text, and then
// traces of one length, each behind its headers. Bytes count from 1, as in the standard.
#pragma once

#include <cstdint>
#include <istream>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos::io {

enum class SegyFormat {
  ibm = 1,
  int32 = 2,
  int16 = 3,
  ieee = 5,
  ieee64 = 6,
  int8 = 8,
  uint32 = 10,
  uint16 = 11,
  uint8 = 16
};

/// A fault throws InvalidArgument, without the file's name.
class SegyFile {
 public:
  /// Reads the headers of the file, which must outlive it.
  explicit SegyFile(std::istream& file);

  Index traces() const { return traces_; }
  Index samples() const { return samples_; }
  /// As the binary header gives them. The interval of the samples is in microseconds.
  SegyFormat format() const { return format_; }
  Index interval() const { return interval_; }

  /// A signed number of 2 or 4 bytes in a trace's header.
  struct Field {
    int byte;
    int size = 4;
  };
  /// Returns each field's values in all traces.
  std::vector<std::vector<std::int32_t>> read_fields(const std::vector<Field>& fields);
  /// Writes a trace's samples to `values`. The samples of `format` must be as long as the file's.
  void read_trace(Index trace, SegyFormat format, double* values);

 private:
  void read_bytes(Index offset, Index count);
  /// From the bytes that were last read, where the first is `at` 0.
  std::uint64_t unsigned_at(Index at, int size) const;
  std::int32_t signed_at(Index at, int size) const;
  /// Returns the offset of what follows so many further text headers. −1 stands for an unknown
  /// count.
  Index skip_text(Index count, Index file_bytes);

  std::istream& file_;
  std::vector<unsigned char> bytes_;
  bool is_little_endian_ = false;
  SegyFormat format_{};
  Index samples_ = 0, interval_ = 0, traces_ = 0;
  /// In bytes: where the first trace starts, the headers of one, and one with its headers.
  Index first_trace_ = 0, header_bytes_ = 240, trace_bytes_ = 0;
};

}  // namespace lytikos::io
