#include "io/src/disk_file.hpp"
#include "io/src/input_file.hpp"
#include "io/src/models/formats.hpp"
#include "io/src/models/segy_layout.hpp"
#include "io/src/shared_files.hpp"

namespace lytikos::io {
namespace {

class SegyModel final : public ModelFile {
 public:
  SegyModel(const Communicator& comm, std::string path, const StatedLayout& stated)
      : path_(std::move(path)) {
    require_same_file(comm, path_);
    comm.collectively([&] {
      open_input(stream_, path_);
      naming_the_file([&] { columns_.traces.resize(file_.emplace(stream_).traces()); });
    });
    on_first_rank(comm, [&] {
      naming_the_file([&] {
        format_ = format_of_samples(*file_, stated);
        columns_ = arrange_traces(*file_, stated);
      });
    });
    const Index count = file_->traces(), samples = file_->samples();
    comm.broadcast(&format_, sizeof format_, 0);
    comm.broadcast(&columns_.inlines, sizeof(Index), 0);
    comm.broadcast(columns_.traces.data(), count * Index{sizeof(Index)}, 0);
    const Index lines = columns_.inlines;
    shape_ = lines > 0 ? std::vector<Index>{lines, count / lines, samples}
                       : std::vector<Index>{count, samples};
    const std::vector<Index>& wanted = stated.shape;
    if (wanted.empty()) return;
    require(
        wanted.back() == samples && 1.0 * wanted[0] * (wanted.size() == 3 ? wanted[1] : 1) == count,
        path_ + ": it has " + std::to_string(count) + " traces of " + std::to_string(samples) +
            " samples, which is not the stated shape");
    require(lines == 0 || wanted == shape_,
            path_ + ": its line numbers make " + std::to_string(lines) + " inlines of " +
                std::to_string(shape_[1]) + " traces, which is not the stated shape");
    shape_ = wanted;
  }

  const std::vector<Index>& shape() const override { return shape_; }

  ModelArray read(Range planes) override {
    const Index ny = shape_.size() == 3 ? shape_[1] : 1, samples = shape_.back();
    ModelArray array{std::vector<double>(planes.size() * ny * samples)};
    naming_the_file([&] {
      for (Index column = 0; column < planes.size() * ny; ++column)
        file_->read_trace(columns_.traces[planes.begin * ny + column], format_,
                          &array.reals[column * samples]);
    });
    return array;
  }

 private:
  template <class Work>
  void naming_the_file(const Work& work) const {
    try {
      work();
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(path_ + ": " + error.what());
    }
  }

  std::string path_;
  std::ifstream stream_;
  std::optional<SegyFile> file_;
  SegyFormat format_{};
  SegyColumns columns_;
  std::vector<Index> shape_;
};

}  // namespace

std::unique_ptr<ModelFile> open_segy(const Communicator& comm, const std::string& path,
                                     const StatedLayout& stated) {
  return std::make_unique<SegyModel>(comm, path, stated);
}

}  // namespace lytikos::io
