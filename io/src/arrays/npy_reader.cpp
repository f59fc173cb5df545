#include <lytikos/core/scalar.hpp>
#include <lytikos/io/npy_reader.hpp>

#include "io/src/arrays/npy_elements.hpp"
#include "io/src/input_file.hpp"
#include "io/src/shared_files.hpp"

namespace lytikos::io {

NpyReader::NpyReader(const Communicator& comm, std::string path) : path_(std::move(path)) {
  require_same_file(comm, path_);
  comm.collectively([&] {
    file_.rdbuf()->pubsetbuf(nullptr, 0);  // a buffer would read what other ranks own
    open_input(file_, path_);
    try {
      header_ = parse_npy_preamble(read_npy_preamble(file_));
      data_offset_ = file_.tellg();
      const auto present =
          static_cast<double>(Index{file_.seekg(0, std::ios::end).tellg()} - data_offset_);
      require(header_.data_bytes() <= present,
              "the file is cut short: its shape " + header_.shape_text() + " needs " +
                  format_bytes(header_.data_bytes()) + ", and it holds " + format_bytes(present));
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(path_ + ": " + error.what());
    }
  });
}

NpyReader::NpyReader(const Communicator& comm, std::string path, NpyHeader header)
    : path_(std::move(path)), header_(std::move(header)) {
  require_same_file(comm, path_);
  comm.collectively([&] { open_input(file_, path_); });
}

bool NpyReader::holds_single() const {
  return header_.element_bytes <= (holds_complex() ? 8 : header_.kind == 'f' ? 4 : 0);
}

void NpyReader::read_bytes(Index first, Index count, void* to) {
  file_.seekg(data_offset_ + first * header_.element_bytes);
  if (!file_.read(static_cast<char*>(to), count * header_.element_bytes)) {
    throw InvalidArgument(path_ + ": the file can no longer be read to its end");
  }
}

void NpyReader::read_values(Index first, Index count) {
  bytes_.resize(count * header_.element_bytes);
  read_bytes(first, count, bytes_.data());
  widen_elements(header_, bytes_, values_);
}

template <class Scalar>
void NpyReader::read(const Box& box, Scalar* to, const std::vector<Index>& strides) {
  constexpr Index elements_at_once = 32768;
  const bool pairs = holds_complex();
  require(is_complex<Scalar> || !pairs, path_ + ": expected real numbers, and found complex ones");
  const bool as_stored = header_.kind == (is_complex<Scalar> ? 'c' : 'f') &&
                         header_.element_bytes == sizeof(Scalar) && !header_.swapped;
  header_.for_each_run(box, strides, [&](const NpyHeader::Run& run) {
    if (as_stored && run.step == 1) return read_bytes(run.first, run.count, to + run.place);
    for (Index done = 0; done < run.count; done += elements_at_once) {
      const Index count = smaller(elements_at_once, run.count - done);
      read_values(run.first + done, count);
      for (Index i = 0; i < count; ++i) {
        to[run.place + (done + i) * run.step] =
            pairs ? make_scalar<Scalar>(values_[2 * i], values_[2 * i + 1])
                  : make_scalar<Scalar>(values_[i], 0.0);
      }
    }
  });
}

template void NpyReader::read(const Box&, float*, const std::vector<Index>&);
template void NpyReader::read(const Box&, double*, const std::vector<Index>&);
template void NpyReader::read(const Box&, Kokkos::complex<float>*, const std::vector<Index>&);
template void NpyReader::read(const Box&, Kokkos::complex<double>*, const std::vector<Index>&);

}  // namespace lytikos::io
