#include <filesystem>

#include <lytikos/io/plot.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/survey/field_store.hpp"
#include "io/src/survey/streams.hpp"
#include "io/src/survey/xdmf.hpp"

namespace lytikos::io {
namespace {

/// A file, and where it grows. That name keeps the extension, by which programs know the format.
struct GrowingFile {
  OutputFile file;
  std::string partial;

  GrowingFile(const Communicator& comm, const std::string& path) : file(comm, path) {
    std::filesystem::path target = file.target();
    partial = target.replace_extension(".partial" + target.extension().string());
  }
};

}  // namespace

class SurveyFiles::State {
 public:
  State(const Communicator& comm, const SurveyPaths& paths) : comm_(comm) {
    require(paths.plot.empty() || can_plot(),
            "cannot write " + paths.plot + ": this build has no libpng");
    if (!paths.fields.empty()) open_fields(paths.fields);
    const std::array names{paths.receivers, paths.history, paths.plot};
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (!names[k].empty()) files_.push_back(&streams_[k].emplace(comm, names[k]));
    }
    if (!files_.empty()) journal_path_ = files_.front()->file.target() + ".journal";
  }

  std::vector<std::string> companions() const {
    std::vector<std::string> paths;
    for (const GrowingFile* each : files_) paths.push_back(each->partial);
    if (description_) paths.push_back(description_->path());
    if (!files_.empty()) paths.push_back(journal_path_);
    return paths;
  }

  Start start(const SurveyLayout& layout, bool resume) {
    layout_ = layout;
    Start start;
    if (files_.empty()) return start;
    std::string& names = layout_.settings.emplace_back("output files", "").second;
    for (const GrowingFile* each : files_) {
      names.append(names.empty() ? "" : ", ")
          .append(std::filesystem::path(each->partial).filename());
    }
    on_first_rank(comm_, [&] {
      journal_.emplace(journal_path_);
      if (resume) start.finished = take_up_journal();
      else start.dropped = count_in_journal();
    });
    std::array<Index, 2> counts{static_cast<Index>(start.finished.size()), start.dropped};
    comm_.broadcast(counts.data(), sizeof counts, 0);
    start.finished.resize(kept_ = done_ = counts[0]);
    start.dropped = counts[1];
    comm_.broadcast(start.finished.data(), done_ * Index{sizeof(SolveSummary)}, 0);
    if (fields_) make_store();
    return start;
  }

  void add(const SolveResults& results, bool more_follow) {
    if (files_.empty()) return;
    require(done_ < layout_.solves, "the survey has not been started, or has no more solves");
    const bool commits = !more_follow || store_ || done_ + 1 == layout_.solves;
    try {
      if (!std::exchange(is_writing_, true)) drop_unfinished();
      if (store_) store_->add(done_, results.shot, results.field);
      on_first_rank(comm_, [&] {
        if (streams_[0]) append(0, receiver_rows(layout_, done_, results));
        if (streams_[1]) append(1, history_rows(done_, results));
        if (streams_[2]) append(2, results.plot);
        journal_->add(results.summary, marks_);
        if (commits) commit();
      });
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(error.what() + what_is_kept());
    }
    ++done_;
    if (commits) kept_ = done_;
  }

  void finish() {
    if (files_.empty()) return;
    require(done_ == layout_.solves, "the survey has solves left");
    try {
      if (description_) write_xdmf(*description_, fields_->file.path(), layout_);
      on_first_rank(comm_, [&] {
        for (const GrowingFile* each : files_) {
          if (is_writing_ || !has_its_name(*each)) each->file.replace_by(each->partial);
        }
        journal_->clear();
        journal_.reset();
      });
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(error.what() + what_is_kept());
    }
  }

 private:
  void open_fields(const std::string& path) {
    const bool hdf5 = extension_of(path) == ".h5";
    require(hdf5 || extension_of(path) == ".npy",
            "cannot write " + path + ": fields go in .npy or .h5");
    files_.push_back(&fields_.emplace(comm_, path));
    if (!hdf5) return;
    require(has_hdf5, "cannot write " + path + ": this build has no HDF5; use .npy");
    require_xdmf_name(path);
    description_.emplace(comm_, std::filesystem::path(path).replace_extension(".xdmf"));
  }

  void make_store() {
    const FieldPlace place{comm_, fields_->partial, fields_->file.path(), layout_};
    if constexpr (has_hdf5) {
      if (description_) store_ = make_hdf5_store(place);
    }
    if (store_) return;
    store_ = make_npy_store(place);
    comm_.collectively([&] {
      require(std::filesystem::exists(journal_path_),
              "cannot write " + place.name + ": rank " + std::to_string(comm_.rank()) +
                  " does not see the folder that rank 0 does");
    });
  }

  /// A run may be cut off between the renaming of two files.
  static bool has_its_name(const GrowingFile& each) {
    return !std::filesystem::exists(each.partial) && std::filesystem::exists(each.file.target());
  }

  std::vector<SolveSummary> take_up_journal() {
    const Journal::Contents earlier = journal_->read();
    for (const GrowingFile* each : files_) {
      if (!earlier.settings.empty() || !std::filesystem::exists(each->partial)) continue;
      throw InvalidArgument("cannot resume: " + each->partial +
                            " is from a run with other output files, or its journal is gone");
    }
    if (earlier.solves.empty()) return {};
    for (const auto& [name, text] : layout_.settings) {
      const auto found = earlier.settings.find(name);
      if (found != earlier.settings.end() && found->second == text) continue;
      refuse_to_resume(std::string("the run that wrote it differs in its ").append(name));
    }
    const bool complete = static_cast<Index>(earlier.solves.size()) == layout_.solves;
    const auto holder = [&](const GrowingFile& each) {
      return complete && has_its_name(each) ? each.file.target() : each.partial;
    };
    if (fields_ && !std::filesystem::exists(holder(*fields_)))
      refuse_to_resume(fields_->partial + " is gone");
    marks_ = earlier.marks;
    for (std::size_t k = 0; k < streams_.size(); ++k) {
      if (streams_[k] && !reaches_mark(holder(*streams_[k]), marks_[k]))
        refuse_to_resume(streams_[k]->partial + " has changed, or is gone");
    }
    return earlier.solves;
  }

  [[noreturn]] void refuse_to_resume(const std::string& reason) const {
    throw InvalidArgument("cannot resume from " + journal_path_ + ": " + reason);
  }

  Index count_in_journal() {
    try {
      return static_cast<Index>(journal_->read().solves.size());
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(std::string(error.what()) + "; move or delete the file to start anew");
    }
  }

  /// The journal goes first, so that it never lists what the files have lost.
  void drop_unfinished() {
    on_first_rank(comm_, [&] {
      if (done_ == 0) journal_->start_anew(layout_.settings);
      for (std::size_t k = 0; k < streams_.size(); ++k) {
        if (streams_[k]) open_stream(k, DiskFile::Mode::existing_or_new).truncate(marks_[k].bytes);
      }
    });
    if (store_) store_->keep(done_);
  }

  DiskFile open_stream(std::size_t k, DiskFile::Mode mode) const {
    return {streams_[k]->partial, streams_[k]->file.path(), mode};
  }

  void append(std::size_t k, const std::string& bytes) {
    if (!bytes.empty()) append_at_mark(open_stream(k, DiskFile::Mode::existing), bytes, marks_[k]);
  }

  void commit() {
    for (std::size_t k = 0; k < streams_.size(); ++k) {
      if (streams_[k]) open_stream(k, DiskFile::Mode::existing).sync();
    }
    journal_->commit();
  }

  std::string what_is_kept() const {
    if (kept_ == 0) return {};
    return "; " + std::to_string(kept_) + " of " + std::to_string(layout_.solves) +
           " solves are kept in " + layout_.settings.back().second + ", and can be resumed";
  }

  Communicator comm_;
  SurveyLayout layout_{{}, 0};
  std::optional<GrowingFile> fields_;
  std::optional<OutputFile> description_;
  std::array<std::optional<GrowingFile>, 3> streams_;
  /// Those of the above that grow.
  std::vector<const GrowingFile*> files_;
  std::unique_ptr<FieldStore> store_;
  std::string journal_path_;
  /// The solves that are written, and those that the journal lists.
  Index done_ = 0, kept_ = 0;
  bool is_writing_ = false;
  /// On rank 0.
  std::optional<Journal> journal_;
  StreamMarks marks_;
};

SurveyFiles::SurveyFiles(const Communicator& comm, const SurveyPaths& paths)
    : state_(std::make_unique<State>(comm, paths)) {}
SurveyFiles::~SurveyFiles() = default;

std::vector<std::string> SurveyFiles::companions() const { return state_->companions(); }
SurveyFiles::Start SurveyFiles::start(const SurveyLayout& layout, bool resume) {
  return state_->start(layout, resume);
}
void SurveyFiles::add(const SolveResults& results, bool more_follow) {
  state_->add(results, more_follow);
}
void SurveyFiles::finish() { state_->finish(); }

}  // namespace lytikos::io
