#include <array>
#include <cstdio>
#include <cstring>
#include <optional>

#include <lytikos/io/array_writer.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/disk_file.hpp"

namespace lytikos::io {
namespace {

/// A file of which each rank writes its parts. It keeps the first error until `finish`, so that no
/// rank leaves a collective call early.
class SharedFile {
 public:
  SharedFile(const OutputFile& output, const std::string& temporary, Index size)
      : comm_(output.comm()) {
    on_first_rank(comm_, [&] {
      DiskFile(temporary, output.path(), DiskFile::Mode::emptied).reserve(0, size);
    });
    comm_.collectively([&] { file_.emplace(temporary, output.path(), DiskFile::Mode::existing); });
  }

  void write(Index offset, const char* bytes, Index count) {
    try {
      if (!error_) file_->write(offset, bytes, count);
    } catch (const InvalidArgument&) {
      error_ = std::current_exception();
    }
  }

  void finish() const {
    comm_.collectively([&] {
      if (error_) std::rethrow_exception(error_);
      file_->sync();
    });
  }

 private:
  const Communicator& comm_;
  std::optional<DiskFile> file_;
  std::exception_ptr error_;
};

/// How a format spells an array. Its records have one length, so each has a place of its own.
struct Encoding {
  NpyHeader layout;
  std::string preamble;
  Index record_bytes;
  std::function<void(const char* element, char* record)> encode;
};

Encoding as_npy(const NpyHeader& header) {
  const Index size = header.element_bytes;
  return {header, format_npy_preamble(header), size,
          [size](const char* element, char* record) { std::memcpy(record, element, size); }};
}

/// Seventeen digits give back every double.
template <class Part>
Encoding as_matrix_market(NpyHeader header, int parts) {
  constexpr int width = 25;
  header.fortran_order = true;
  const std::string preamble =
      std::string("%%MatrixMarket matrix array ") + (parts == 2 ? "complex" : "real") +
      " general\n" + std::to_string(header.shape[0]) + " " +
      std::to_string(header.shape.size() == 1 ? 1 : header.shape[1]) + "\n";
  return {header, preamble, width * parts, [parts](const char* element, char* record) {
            for (int k = 0; k < parts; ++k) {
              Part part = 0;
              std::memcpy(&part, element + k * sizeof part, sizeof part);
              std::array<char, 2 * width> text{};
              std::snprintf(text.data(), text.size(), "%24.16e%c", part,
                            k == parts - 1 ? '\n' : ' ');
              std::memcpy(record + k * width, text.data(), width);
            }
          }};
}

Encoding encoding_for(const std::string& path, const NpyHeader& header) {
  if (extension_of(path) != ".mtx") return as_npy(header);
  const int parts = header.kind == 'c' ? 2 : 1;
  return header.element_bytes == 4 * parts ? as_matrix_market<float>(header, parts)
                                           : as_matrix_market<double>(header, parts);
}

}  // namespace

void write_array(const OutputFile& file, const NpyHeader& header,
                 const std::function<void(const WriteBox&)>& fill) {
  constexpr Index elements_at_once = Index{1} << 18;
  const Encoding encoding = encoding_for(file.path(), header);
  const auto start = static_cast<Index>(encoding.preamble.size());
  const Index size = encoding.record_bytes;
  std::vector<char> packed(elements_at_once * size);

  file.write([&](const std::string& temporary) {
    SharedFile shared(
        file, temporary,
        start + static_cast<Index>(header.data_bytes()) / header.element_bytes * size);
    if (file.comm().rank() == 0) shared.write(0, encoding.preamble.data(), start);
    fill([&](const Box& box, const void* from, const std::vector<Index>& strides) {
      encoding.layout.for_each_run(box, strides, [&](const NpyHeader::Run& run) {
        for (Index done = 0; done < run.count; done += elements_at_once) {
          const Index count = smaller(elements_at_once, run.count - done);
          for (Index i = 0; i < count; ++i) {
            const Index place = run.place + (done + i) * run.step;
            encoding.encode(static_cast<const char*>(from) + place * header.element_bytes,
                            &packed[i * size]);
          }
          shared.write(start + (run.first + done) * size, packed.data(), count * size);
        }
      });
    });
    shared.finish();
  });
}

}  // namespace lytikos::io
