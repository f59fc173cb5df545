#include <array>
#include <cstdio>
#include <cstring>

#include <lytikos/io/array_writer.hpp>
#include <lytikos/io/text_file.hpp>

namespace lytikos::io {
namespace {

/// Keeps the first error until `finish`, so that no rank leaves a collective call early.
class SharedFile {
 public:
  SharedFile(const OutputFile& output, const std::string& temporary) : output_(output) {
    note(MPI_File_open(output.comm().native(), temporary.c_str(), MPI_MODE_CREATE | MPI_MODE_WRONLY,
                       MPI_INFO_NULL, &file_));
    require_no_error();
  }
  ~SharedFile() {
    if (file_ != MPI_FILE_NULL) MPI_File_close(&file_);
  }
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  void write(Index offset, const char* bytes, Index count) {
    if (!error_.empty()) return;
    MPI_Status status;
    note(MPI_File_write_at(file_, offset, bytes, static_cast<int>(count), MPI_BYTE, &status));
    int written = 0;
    if (error_.empty()) MPI_Get_count(&status, MPI_BYTE, &written);
    if (error_.empty() && written != count) error_ = "the disk is full, or the file too large";
  }

  void finish() {
    note(MPI_File_close(&file_));
    require_no_error();
  }

 private:
  void note(int code) {
    if (code == MPI_SUCCESS || !error_.empty()) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    error_ = text.data();
  }

  void require_no_error() const {
    output_.comm().collectively(
        [&] { require(error_.empty(), "cannot write " + output_.path() + ": " + error_); });
  }

  const OutputFile& output_;
  MPI_File file_ = MPI_FILE_NULL;
  std::string error_;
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
    SharedFile shared(file, temporary);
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
