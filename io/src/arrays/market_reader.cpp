#include <filesystem>
#include <optional>

#include <lytikos/io/market_reader.hpp>

#include "io/src/input_file.hpp"
#include "io/src/shared_files.hpp"

namespace lytikos::io {

MarketReader::MarketReader(Communicator comm, std::string path)
    : comm_(std::move(comm)), path_(std::move(path)) {
  require_seen_by_first(comm_, path_, "cannot read " + path_, "file");
  comm_.collectively([&] {
    if (comm_.rank() != 0) return;
    require(!std::filesystem::is_fifo(path_),
            path_ + " is a pipe, and is to be read more than once");
    std::ifstream file;
    open_input(file, path_);
    header_ = MarketParser(file, path_).header();
  });
  comm_.broadcast(&header_, sizeof header_, 0);
}

void MarketReader::stream(const std::function<void(const std::vector<MarketEntry>&)>& visit) const {
  constexpr std::size_t batch_size = 1 << 16;
  std::ifstream file;
  std::optional<MarketParser> parser;
  std::vector<MarketEntry> batch;
  for (bool more = true; more;) {
    comm_.collectively([&] {
      if (comm_.rank() != 0) return;
      if (!parser) {
        open_input(file, path_);
        const MarketHeader& now = parser.emplace(file, path_).header();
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
