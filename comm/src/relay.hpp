// The one kind of message: a buffer that arrives in pieces, or is already here, and whose pieces
// are passed on to other ranks.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <lytikos/comm/transport.hpp>

namespace lytikos {

/// The execution space instance on which a staged message is copied.
struct Copier {
  std::function<void(char* pinned, const char* from, Index bytes)> to_host;
  std::function<void(char* to, const char* pinned, Index bytes)> from_host;
  std::function<void()> fence;
};

/// What the messages of a transport share: staging pieces, and progress.
class RelayHub {
 public:
  using Piece = std::shared_ptr<char>;
  using Source = std::function<Piece(Index bytes)>;

  /// Without a source of pieces the path is direct.
  RelayHub(const TransportOptions& options, Source source)
      : options_(options), source_(std::move(source)) {}

  const TransportOptions& options() const { return options_; }
  bool is_staged() const { return static_cast<bool>(source_); }
  Piece borrow(Index bytes) const { return source_(bytes); }

  void enlist(Relay* relay) { active_.push_back(relay); }
  /// Advances every message, so that a wait for one never holds up another that others wait for.
  void advance_all();

 private:
  TransportOptions options_;
  Source source_;
  std::vector<Relay*> active_;
};

/// A relay must be done before it is destroyed, which Transfer sees to.
class Relay {
 public:
  struct Ends {
    Communicator comm;
    int tag;
    int from;  ///< MPI_PROC_NULL if the data is here
    std::vector<int> to;
  };

  Relay(std::shared_ptr<RelayHub> hub, Copier copier, Buffer buffer, Ends ends);

  /// Does what can be done without waiting for another rank.
  void advance();
  /// Waits for the copies of what has arrived, and frees the pinned pieces if all is done. Those
  /// copies may stand behind a long kernel, so this comes after all that MPI has to do.
  void land();

  RelayHub& hub() const { return *hub_; }
  bool has_arrived() const { return passed_ == pieces_; }
  bool is_done() const { return done_; }
  double arrival_time() const { return arrival_time_; }

 private:
  Range bytes_of(Index piece) const;
  char* seen_by_mpi(Index piece) const;
  void start_sending();
  bool take_next_piece();
  void pass_on(Index piece);

  std::shared_ptr<RelayHub> hub_;
  Copier copier_;
  Buffer buffer_;
  Ends ends_;
  Index pieces_;
  Index passed_ = 0;
  bool done_ = false;
  bool copying_ = false;
  double held_until_;
  double arrival_time_ = 0;
  std::vector<RelayHub::Piece> pinned_;
  std::vector<MPI_Request> receives_;
  std::vector<MPI_Request> sends_;
};

}  // namespace lytikos
