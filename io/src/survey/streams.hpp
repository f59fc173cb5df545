// The files of a survey that only grow, and that rank 0 alone writes.
#pragma once

#include <charconv>
#include <fstream>

#include "io/src/survey/journal.hpp"

namespace lytikos::io {

/// Whether the file starts with the bytes that `mark` was taken of.
inline bool reaches_mark(const std::string& path, const StreamMark& mark) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> piece(1 << 16);
  Checksum checksum;
  for (Index left = mark.bytes; left > 0; left -= file.gcount()) {
    if (!file.read(piece.data(), smaller<Index>(left, piece.size()))) return false;
    checksum.add(piece.data(), file.gcount());
  }
  return checksum.value == mark.checksum.value;
}

/// Puts `bytes` after the mark, all or none, and moves it on.
inline void append_at_mark(const DiskFile& file, const std::string& bytes, StreamMark& mark) {
  try {
    file.write(mark.bytes, bytes);
  } catch (const InvalidArgument&) {
    file.truncate(mark.bytes);
    throw;
  }
  mark.bytes += static_cast<Index>(bytes.size());
  mark.checksum.add(bytes.data(), bytes.size());
}

/// Two counts, and then numbers in the fewest digits that read back exactly.
inline std::string csv_line(Index solve, std::size_t row, const std::vector<double>& numbers) {
  std::string line = std::to_string(solve) + ',' + std::to_string(row);
  for (const double number : numbers) {
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), number);
    line.append(",").append(digits.data());
  }
  return line + '\n';
}

inline std::string receiver_rows(const SurveyLayout& layout, Index solve,
                                 const SolveResults& results) {
  const std::string axes = layout.medium.planar ? "x,z" : "x,y,z";
  std::string text = solve == 0 ? "solve,receiver,frequency," + axes + ",real,imag\n" : "";
  for (const auto& [receiver, value] : results.at_receivers) {
    require(Range{0, static_cast<Index>(layout.receivers.size())}.contains(receiver),
            "a value is for a receiver that the layout lacks");
    std::vector<double> numbers{results.shot.frequency};
    for (const double coordinate : layout.receivers[receiver]) numbers.push_back(coordinate);
    numbers.push_back(value.real());
    numbers.push_back(value.imag());
    text += csv_line(solve, receiver, numbers);
  }
  return text;
}

inline std::string history_rows(Index solve, const SolveResults& results) {
  std::string text = solve == 0 ? "solve,iteration,residual\n" : "";
  for (std::size_t step = 0; step < results.history.size(); ++step) {
    text += csv_line(solve, step, {results.history[step]});
  }
  return text;
}

}  // namespace lytikos::io
