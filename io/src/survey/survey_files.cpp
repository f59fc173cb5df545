#include <filesystem>

#include <lytikos/io/plot.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/survey/field_store.hpp"
#include "io/src/survey/same_run.hpp"
#include "io/src/survey/streams.hpp"
#include "io/src/survey/xdmf.hpp"

namespace lytikos::io {
namespace {

/// A file, and where it grows. That name keeps the extension, by which programs know the format.
struct GrowingFile {
  OutputFile file;
  std::string partial;
  /// Whether it holds solutions, which a failed solve spoils.
  bool holds_solutions;

  GrowingFile(const Communicator& comm, const std::string& path, bool solutions = true)
      : file(comm, path), holds_solutions(solutions) {
    std::filesystem::path target = file.target();
    partial = target.replace_extension(".partial" + target.extension().string());
  }
};

}  // namespace

class SurveyFiles::State {
 public:
  State(const Communicator& comm, const SurveyPaths& paths) : comm_(comm) {
    require(paths.plot.empty() || can_plot(),
            "cannot write " + paths.plot +
                ": this build draws no pictures, because it was made without Cairo");
    if (!paths.fields.empty()) open_fields(paths.fields);
    const std::array names{paths.receivers, paths.history, paths.plot};
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (!names[k].empty()) files_.push_back(&streams_[k].emplace(comm, names[k], k != 1));
    }
    if (!files_.empty()) journal_path_ = files_.front()->file.target() + ".journal";
  }

  std::vector<std::string> companions() const {
    std::vector<std::string> paths;
    for (const GrowingFile* each : files_)
      paths.insert(paths.end(), {each->partial, each->file.path_after_failure()});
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
    std::vector<std::pair<Index, SolveSummary>> kept;
    on_first_rank(comm_, [&] {
      journal_.emplace(journal_path_);
      if (!resume) return;
      const Journal::Contents earlier = take_up_journal();
      for (const SolveSummary& solve : earlier.solves) kept.emplace_back(kept.size(), solve);
      for (const auto& [number, solve] : earlier.waiting) kept.emplace_back(number, solve.summary);
      done_ = static_cast<Index>(earlier.solves.size());
      marks_ = earlier.marks;
      waiting_ = earlier.waiting;
    });
    kept.resize(kept_ = comm_.all_reduce<Index>(Reduction::max, kept.size()));
    comm_.broadcast(kept.data(), kept_ * Index{sizeof kept[0]}, 0);
    comm_.broadcast(&done_, sizeof done_, 0);
    next_ = done_;
    for (const auto& [number, summary] : kept) {
      if (number < done_) start.finished.push_back(summary);
      else waiting_[number].summary = start.ahead[number] = summary;
      has_failed_ = has_failed_ || summary.status != Status::ok;
    }
    if (fields_) make_store();
    return start;
  }

  Index take_next() { return next_++; }

  void add(Index solve, const SolveResults& results, bool more_follow) {
    if (files_.empty()) return;
    require(Range{0, layout_.solves}.contains(solve),
            "the survey has not been started, or has no more solves");
    if (solve < done_ || waiting_.count(solve) > 0) return;
    require(solve == done_ || (!store_ && !(streams_[2] && comm_.any(!results.plot.empty()))),
            "fields and pictures must be added in order");
    has_failed_ = has_failed_ || results.summary.status != Status::ok;
    write([&] {
      if (store_) store_->add(solve, results.shot, results.field);
      SolveRecord record{results.summary, {}};
      on_first_rank(comm_, [&] {
        record.streams = {streams_[0] ? receiver_rows(layout_, solve, results) : "",
                          streams_[1] ? history_rows(solve, results) : "",
                          streams_[2] ? results.plot : ""};
        if (solve > done_) return journal_->add_waiting(solve, record);
        append(record);
        journal_->add(record.summary, marks_);
      });
      if (solve == done_) ++done_;
      else waiting_[solve] = std::move(record);
      place_waiting();
      if (!more_follow || store_ || done_ == layout_.solves) commit();
    });
  }

  std::vector<std::string> finish() {
    std::vector<std::string> diverted;
    if (files_.empty()) return diverted;
    if (waiting_.count(done_) > 0) {  // the last run was cut off before it could place them
      write([&] {
        place_waiting();
        commit();
      });
    }
    require(done_ == layout_.solves, "the survey has solves left");
    try {
      for (const GrowingFile* each : files_) {
        const OutputFile file =
            is_diverted(*each) ? OutputFile(comm_, final_path(*each)) : each->file;
        if (is_diverted(*each)) diverted.push_back(file.path());
        if (description_ && each == &*fields_) describe_fields(file);
        on_first_rank(comm_, [&] {
          if (is_writing_ || !has_its_name(*each)) file.replace_by(each->partial);
        });
      }
      on_first_rank(comm_, [&] {
        journal_->clear();
        journal_.reset();
      });
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(error.what() + what_is_kept());
    }
    return diverted;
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
    if (!store_) store_ = make_npy_store(place);
  }

  void describe_fields(const OutputFile& fields) const {
    const std::string beside = std::filesystem::path(fields.path()).replace_extension(".xdmf");
    write_xdmf(has_failed_ ? OutputFile(comm_, beside) : *description_, fields.path(), layout_);
  }

  bool is_diverted(const GrowingFile& each) const { return has_failed_ && each.holds_solutions; }
  std::string final_path(const GrowingFile& each) const {
    return is_diverted(each) ? each.file.path_after_failure() : each.file.target();
  }

  /// A run may be cut off between the renaming of two files.
  bool has_its_name(const GrowingFile& each) const {
    return !std::filesystem::exists(each.partial) && std::filesystem::exists(final_path(each));
  }

  Journal::Contents take_up_journal() {
    try {
      Journal::Contents earlier = journal_->read();
      for (const GrowingFile* each : files_) {
        require(!earlier.settings.empty() || !std::filesystem::exists(each->partial),
                each->partial + " is from a run with other output files, or its journal is gone");
      }
      if (earlier.solves.empty() && earlier.waiting.empty()) return {};
      require_same_run(earlier.settings, layout_.settings);
      require_files_of(earlier);
      return earlier;
    } catch (const InvalidArgument& error) {
      refuse_to_resume(journal_path_, error.what());
    }
  }

  void require_files_of(const Journal::Contents& earlier) {
    const auto count = static_cast<Index>(earlier.solves.size());
    require(
        count <= layout_.solves && (earlier.waiting.empty() ||
                                    (!fields_ && earlier.waiting.rbegin()->first < layout_.solves)),
        "it lists solves that the survey lacks");
    for (const SolveSummary& solve : earlier.solves)
      has_failed_ = has_failed_ || solve.status != Status::ok;
    const auto holder = [&](const GrowingFile& each) {
      return count == layout_.solves && has_its_name(each) ? final_path(each) : each.partial;
    };
    if (fields_) require(std::filesystem::exists(holder(*fields_)), fields_->partial + " is gone");
    for (std::size_t k = 0; k < streams_.size(); ++k) {
      if (streams_[k])
        require(reaches_mark(holder(*streams_[k]), earlier.marks[k]),
                streams_[k]->partial + " has changed, or is gone");
    }
  }

  /// Runs work that changes the files. Its failure tells what is kept.
  void write(const std::function<void()>& work) {
    try {
      if (!std::exchange(is_writing_, true)) drop_unfinished();
      work();
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(error.what() + what_is_kept());
    }
  }

  /// The journal goes first, so that it never lists what the files have lost.
  void drop_unfinished() {
    on_first_rank(comm_, [&] {
      if (kept_ == 0) journal_->start_anew(layout_.settings);
      for (std::size_t k = 0; k < streams_.size(); ++k) {
        if (streams_[k]) open_stream(k, DiskFile::Mode::existing_or_new).truncate(marks_[k].bytes);
      }
    });
    if (store_) store_->keep(done_);
  }

  DiskFile open_stream(std::size_t k, DiskFile::Mode mode) const {
    return {streams_[k]->partial, streams_[k]->file.path(), mode};
  }

  /// On rank 0.
  void append(const SolveRecord& record) {
    for (std::size_t k = 0; k < streams_.size(); ++k) {
      if (!record.streams[k].empty())
        append_at_mark(open_stream(k, DiskFile::Mode::existing), record.streams[k], marks_[k]);
    }
  }

  void place_waiting() {
    for (; waiting_.count(done_) > 0; waiting_.erase(done_++)) {
      on_first_rank(comm_, [&] {
        append(waiting_[done_]);
        journal_->add_placed(marks_);
      });
    }
  }

  void commit() {
    on_first_rank(comm_, [&] {
      for (std::size_t k = 0; k < streams_.size(); ++k) {
        if (streams_[k]) open_stream(k, DiskFile::Mode::existing).sync();
      }
      journal_->commit();
    });
    kept_ = done_ + static_cast<Index>(waiting_.size());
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
  /// The first solves, which the files hold; all that the journal lists; and the one that is due
  /// from a caller who gives no numbers.
  Index done_ = 0, kept_ = 0, next_ = 0;
  /// The solves that ended before their turn. Only rank 0 has their rows.
  std::map<Index, SolveRecord> waiting_;
  bool is_writing_ = false, has_failed_ = false;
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
void SurveyFiles::add(Index solve, const SolveResults& results, bool more_follow) {
  state_->add(solve, results, more_follow);
}
void SurveyFiles::add(const SolveResults& results, bool more_follow) {
  state_->add(state_->take_next(), results, more_follow);
}
std::vector<std::string> SurveyFiles::finish() { return state_->finish(); }

}  // namespace lytikos::io
