// All-reduce algorithms, described as plain data. `Transport::sum` carries them out.
#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/topology.hpp>

namespace lytikos {

/// One algorithm for summing an array over all ranks, as a sequence of batches of messages.
struct Schedule {
  /// The length of the whole array in the units of `Move::part`. Every number up to 16 divides it.
  static constexpr Index whole = 720720;

  /// One message, which carries a part of the array from the rank `from` to the rank `to`.
  struct Move {
    int from;
    int to;
    /// The part of the array that is sent, in units of 1 / `whole` of its length.
    Range part;
    /// Whether the receiver adds the part to its own values. If false, the part replaces them.
    bool adds;

    /// Returns the elements that `part` covers in an array of `count` elements. `count` may be at
    /// most 2⁴⁰.
    Range elements(Index count) const {
      return {count * part.begin / whole, count * part.end / whole};
    }
  };

  /// Moves that run at the same time within the topology's limits. Each reads the values that the
  /// previous batch left.
  struct Batch {
    std::vector<Move> moves;
    /// The number of consecutive transfers on the longest route: one, plus one for each part of the
    /// topology that stores a message before it forwards it.
    int steps = 1;
    /// The time that the batch takes for an empty array, in seconds.
    double latency = 0;
    /// The time that each byte of the whole array adds to the batch.
    double seconds_per_byte = 0;
  };

  /// The algorithm's name: "tree", "levels" or "ring".
  std::string name;
  std::vector<Batch> batches;

  /// Returns the sum of `Batch::steps` over all batches.
  int steps() const;
  /// Returns the schedule's length, in units of the time that one transfer of the whole array
  /// takes.
  double transfer_times() const;
  /// Returns the predicted time of summing an array of `bytes` bytes.
  double seconds(double bytes) const;
};

/// The all-reduce schedules for one topology. Each schedule gives bitwise the same sum on every
/// rank and in every run.
class Schedules {
 public:
  /// Builds the schedules. Throws `InvalidArgument` if `topology` fails `Topology::check`.
  explicit Schedules(const Topology& topology);

  const std::vector<Schedule>& all() const { return all_; }
  /// Returns the segment size. A longer array is summed in segments of this size, one after
  /// another.
  Index segment_bytes() const { return segment_bytes_; }
  /// Returns the schedule that is predicted to be quickest for an array of `bytes` bytes, or for
  /// its segments if it has several.
  const Schedule& for_bytes(Index bytes) const;

 private:
  std::vector<Schedule> all_;
  Index segment_bytes_;
};

}  // namespace lytikos
