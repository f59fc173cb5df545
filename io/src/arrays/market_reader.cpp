#include <algorithm>
#include <filesystem>

#include <lytikos/io/market_reader.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/arrays/boeing_parser.hpp"
#include "io/src/arrays/scipy_parser.hpp"
#include "io/src/input_file.hpp"
#include "io/src/shared_files.hpp"

namespace lytikos::io {

namespace {

/// `file` must outlive the parser.
std::unique_ptr<EntryParser> parser_for(const std::string& path, std::ifstream& file) {
  open_input(file, path);
  const std::string extension = extension_of(path);
  if (extension == ".npz") {
    if constexpr (has_libzip) return scipy_parser(path);
    throw InvalidArgument("cannot read " + path + ": this build has no libzip; use .mtx");
  }
  if (std::count(boeing_extensions.begin(), boeing_extensions.end(), extension) == 0)
    return std::make_unique<MarketParser>(file, path);
  const auto open_again = [&] {
    auto text = std::make_unique<std::ifstream>();
    open_input(*text, path);
    return text;
  };
  return std::make_unique<BoeingParser>(open_again, path);
}

}  // namespace

MarketReader::MarketReader(Communicator comm, std::string path)
    : comm_(std::move(comm)), path_(std::move(path)) {
  require_seen_by_first(comm_, path_, "cannot read " + path_, "file");
  comm_.collectively([&] {
    if (comm_.rank() != 0) return;
    require(!std::filesystem::is_fifo(path_),
            path_ + " is a pipe, and is to be read more than once");
    std::ifstream file;
    header_ = parser_for(path_, file)->header();
  });
  comm_.broadcast(&header_, sizeof header_, 0);
}

void MarketReader::stream(const std::function<void(const std::vector<MarketEntry>&)>& visit) const {
  constexpr std::size_t batch_size = 1 << 16;
  std::ifstream file;
  std::unique_ptr<EntryParser> parser;
  std::vector<MarketEntry> batch;
  for (bool more = true; more;) {
    comm_.collectively([&] {
      if (comm_.rank() != 0) return;
      if (!parser) {
        parser = parser_for(path_, file);
        const MarketHeader& now = parser->header();
        require(now.rows == header_.rows && now.columns == header_.columns &&
                    now.field == header_.field,
                path_ + " has changed during the run");
      }
      batch.clear();
      while (more && batch.size() < batch_size) more = parser->read_entry(batch);
    });
    comm_.broadcast(&more, sizeof more, 0);
    visit(batch);
  }
  warning_ = parser ? parser->warning() : "";
  comm_.broadcast(warning_, 0);
}

}  // namespace lytikos::io
