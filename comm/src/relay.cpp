#include "comm/src/relay.hpp"

#include <algorithm>
#include <utility>

#include <lytikos/core/compat/device.hpp>

namespace lytikos {

void RelayHub::advance_all() {
  for (Relay* relay : active_) relay->advance();
  const auto is_done = [](const Relay* relay) { return relay->is_done(); };
  active_.erase(std::remove_if(active_.begin(), active_.end(), is_done), active_.end());
}

Relay::Relay(std::shared_ptr<RelayHub> hub, Copier copier, Buffer buffer, Ends ends)
    : hub_(std::move(hub)),
      copier_(std::move(copier)),
      buffer_(buffer),
      ends_(std::move(ends)),
      pieces_(divide_up(buffer.bytes, hub_->options().piece_bytes)),
      held_until_(wall_time() + hub_->options().delay) {
  for (Index piece = 0; hub_->is_staged() && piece < pieces_; ++piece) {
    pinned_.push_back(hub_->borrow(bytes_of(piece).size()));
  }
  if (ends_.from == MPI_PROC_NULL) {
    start_sending();
  } else {
    receives_.resize(pieces_);
    for (Index piece = 0; piece < pieces_; ++piece) {
      MPI_Irecv(seen_by_mpi(piece), static_cast<int>(bytes_of(piece).size()), MPI_BYTE, ends_.from,
                ends_.tag, ends_.comm.native(), &receives_[piece]);
    }
  }
  hub_->enlist(this);
}

Range Relay::bytes_of(Index piece) const {
  const Index length = hub_->options().piece_bytes;
  return Range{0, buffer_.bytes}.piece(piece * length, length);
}

char* Relay::seen_by_mpi(Index piece) const {
  return hub_->is_staged() ? pinned_[piece].get() : buffer_.data + bytes_of(piece).begin;
}

/// Staged, each piece is copied to the host while MPI takes the one before.
void Relay::start_sending() {
  const auto stage = [&](Index piece) {
    if (!hub_->is_staged() || piece == pieces_) return;
    const Range bytes = bytes_of(piece);
    copier_.to_host(seen_by_mpi(piece), buffer_.data + bytes.begin, bytes.size());
  };
  stage(0);
  for (; passed_ < pieces_; ++passed_) {
    if (hub_->is_staged()) copier_.fence();
    stage(passed_ + 1);
    pass_on(passed_);
  }
}

void Relay::pass_on(Index piece) {
  for (const int rank : ends_.to) {
    MPI_Isend(seen_by_mpi(piece), static_cast<int>(bytes_of(piece).size()), MPI_BYTE, rank,
              ends_.tag, ends_.comm.native(), &sends_.emplace_back());
  }
}

bool Relay::take_next_piece() {
  int received = 0;
  MPI_Test(&receives_[passed_], &received, MPI_STATUS_IGNORE);
  if (received == 0 || wall_time() < held_until_) return false;
  pass_on(passed_);
  if (hub_->is_staged()) {
    const Range bytes = bytes_of(passed_);
    copier_.from_host(buffer_.data + bytes.begin, seen_by_mpi(passed_), bytes.size());
    copying_ = true;
  }
  if (++passed_ == pieces_) arrival_time_ = wall_time();
  return true;
}

void Relay::advance() {
  while (!has_arrived()) {
    if (!take_next_piece()) return;
  }
  int sent = 0;
  MPI_Testall(static_cast<int>(sends_.size()), sends_.data(), &sent, MPI_STATUSES_IGNORE);
  done_ = sent != 0;
}

void Relay::land() {
  if (std::exchange(copying_, false)) copier_.fence();
  if (done_) pinned_.clear();
}

Transfer& Transfer::operator=(Transfer&& other) noexcept {
  wait();
  relays_ = std::move(other.relays_);
  return *this;
}

Transfer& Transfer::operator+=(Transfer&& other) {
  relays_.insert(relays_.end(), other.relays_.begin(), other.relays_.end());
  other.relays_.clear();
  return *this;
}

bool Transfer::test() {
  bool done = true;
  for (const auto& relay : relays_) {
    if (!relay->is_done()) relay->hub().advance_all();
    done = done && relay->is_done();
  }
  if (!done) return false;
  for (const auto& relay : relays_) relay->land();
  return true;
}

void Transfer::wait_for_arrival() {
  for (const auto& relay : relays_) {
    while (!relay->has_arrived()) test();
  }
  for (const auto& relay : relays_) relay->land();
}

void Transfer::wait() {
  while (!test()) continue;
}

double Transfer::arrival_time() const {
  double last = 0;
  for (const auto& relay : relays_) last = std::max(last, relay->arrival_time());
  return last;
}

}  // namespace lytikos
