#include "drivers/hpl/input.hpp"

#include <utility>

#include "io/internal/numbers.hpp"

namespace lytikos::drivers {
namespace {

/// Takes the lines in turn. Each gives its first words, and the rest of it is comment.
class HplLines {
 public:
  /// Starts at the output device. That is the fourth line, unless blank lines have moved it: then
  /// it is the first from there on that opens with a number. Free text and file name may be blank
  /// too.
  explicit HplLines(const io::TextFile& file) : file_(file) {
    for (bool after_blank = false; next_ < file.lines().size(); ++next_) {
      const std::vector<std::string> words = io::words_of(file.lines()[next_]);
      after_blank = after_blank || words.empty();
      if (words.empty() || next_ < 2) continue;
      if (next_ >= 3 && (!after_blank || io::to_integer(words.front()) || words.front() == "file"))
        break;
      output_name_ = words.front();
    }
  }

  const std::string& output_name() const { return output_name_; }

  double real(const std::string& name) {
    const std::string text = next_line(name).front();
    if (const auto number = io::to_real(text)) return *number;
    refuse(name + " must be a number, not '" + text + "'");
  }

  std::vector<Index> integers(const std::string& name, Index count, Index least, Index most) {
    const std::vector<std::string> words = next_line(name);
    std::vector<Index> numbers;
    while (static_cast<Index>(numbers.size()) < count) {
      const std::string text = numbers.size() < words.size() ? words[numbers.size()] : "";
      numbers.push_back(io::to_integer(text).value_or(least - 1));
      if (least <= numbers.back() && numbers.back() <= most) continue;
      refuse(complaint(name, count, least, most, text));
    }
    return numbers;
  }

  Index integer(const std::string& name, Index least, Index most = INT32_MAX) {
    return integers(name, 1, least, most).front();
  }

  Index count_of(const std::string& name) { return integer("the count of " + name, 1, 20); }

  /// A list of variants, of which xhpl takes `otherwise` for any that it does not know.
  std::vector<Index> variants(const std::string& name, Index most, Index otherwise) {
    std::vector<Index> numbers = list(name, INT32_MIN);
    for (Index& number : numbers) number = number >= 0 && number <= most ? number : otherwise;
    return numbers;
  }

  /// To xhpl, a word that is no number is 0.
  Index output_device(std::vector<std::string>& warnings) {
    const std::string word = next_line("the output device").front();
    const std::optional<Index> number = io::to_integer(word);
    if (!number && io::lower_case(word) != "file") {
      warnings.push_back(file_.about(
          next_ - 1, "the output device '" + word +
                         "' is neither 6 nor 7, so the listing goes to " + output_name_));
    }
    return number.value_or(0);
  }

  /// For the last lines, which xhpl takes whatever they hold, and also if they are missing.
  void read_if_number(Index& setting) {
    while (next_ < file_.lines().size() && io::words_of(file_.lines()[next_]).empty()) ++next_;
    if (next_ < file_.lines().size())
      setting = io::to_integer(next_line("").front()).value_or(setting);
  }

  /// A line with a count, and a line with that many values.
  std::vector<Index> list(const std::string& name, Index least, Index most = INT32_MAX) {
    return integers(name, count_of(name), least, most);
  }

  /// About the line last taken.
  [[noreturn]] void refuse(const std::string& complaint) const {
    file_.refuse(next_ - 1, complaint);
  }

 private:
  static std::string complaint(const std::string& name, Index count, Index least, Index most,
                               const std::string& found) {
    return name + " must be " +
           (count == 1 ? "a whole number" : std::to_string(count) + " whole numbers") +
           (least == INT32_MIN ? ""
                               : " from " + std::to_string(least) +
                                     (most == INT32_MAX ? " up" : " to " + std::to_string(most))) +
           (found.empty() ? ", and the line has too few" : ", not '" + found + "'");
  }

  std::vector<std::string> next_line(const std::string& name) {
    while (next_ < file_.lines().size()) {
      std::vector<std::string> words = io::words_of(file_.lines()[next_++]);
      // xhpl reads a number up to the first character that is no digit.
      for (std::string& word : words) {
        const std::size_t end =
            std::min(word.find_first_of("#!", 1), word.find_last_not_of(",;") + 1);
        if (end > 0) word.erase(end);
      }
      if (!words.empty()) return words;
    }
    file_.refuse(next_, "the file ends before " + name);
  }

  const io::TextFile& file_;
  std::string output_name_ = "HPL.out";
  std::size_t next_ = 0;
};

std::vector<GridShape> read_grids(HplLines& lines, int ranks) {
  const Index count = lines.count_of("process grids");
  const std::vector<Index> rows = lines.integers("P", count, 1, INT32_MAX);
  const std::vector<Index> columns = lines.integers("Q", count, 1, INT32_MAX);
  std::vector<GridShape> grids;
  for (Index i = 0; i < count; ++i) {
    if (rows[i] * columns[i] > ranks) {
      lines.refuse("the " + std::to_string(rows[i]) + "x" + std::to_string(columns[i]) +
                   " grid needs " + std::to_string(rows[i] * columns[i]) +
                   " ranks, and this run has " + std::to_string(ranks));
    }
    grids.push_back({static_cast<int>(rows[i]), static_cast<int>(columns[i])});
  }
  return grids;
}

}  // namespace

Index HplInput::cases() const {
  return static_cast<Index>(grids.size() * orders.size() * blocks.size() * depths.size() *
                            broadcasts.size() * recursive_factorizations.size() *
                            panel_factorizations.size() * smallest_panels.size() *
                            divisions.size());
}

HplCase HplInput::case_at(Index number) const {
  // The digits of `number`, innermost loop first.
  const auto take = [&](const auto& list) {
    const auto count = static_cast<Index>(list.size());
    return list[std::exchange(number, number / count) % count];
  };
  HplCase run{};
  run.divisions = take(divisions);
  run.smallest_panel = take(smallest_panels);
  run.panel_factorization = take(panel_factorizations);
  run.recursive_factorization = take(recursive_factorizations);
  run.broadcast = take(broadcasts);
  run.depth = take(depths);
  run.block = take(blocks);
  run.n = take(orders);
  run.grid = take(grids);
  return run;
}

HplInput read_hpl_input(const io::TextFile& file, int ranks) {
  HplLines lines(file);
  HplInput input;
  input.output_name = lines.output_name();
  input.output_device = lines.output_device(input.warnings);
  input.orders = lines.list("N", 0);
  input.blocks = lines.list("NB", 1);
  input.rank_order =
      lines.integer("PMAP", INT32_MIN) == 1 ? RankOrder::by_columns : RankOrder::by_rows;
  input.grids = read_grids(lines, ranks);
  input.threshold = lines.real("the threshold");
  input.panel_factorizations = lines.variants("PFACT", 2, 2);
  input.smallest_panels = lines.list("NBMIN", 1);
  input.divisions = lines.list("NDIV", 2);
  input.recursive_factorizations = lines.variants("RFACT", 2, 2);
  // Vendors' files number further broadcasts and swaps of their own.
  input.broadcasts = lines.variants("BCAST", INT32_MAX, 1);
  input.depths = lines.list("DEPTH", 0);
  for (Index* setting : {&input.swap, &input.swap_threshold, &input.l1_untransposed,
                         &input.u_untransposed, &input.equilibration, &input.alignment}) {
    lines.read_if_number(*setting);
  }
  return input;
}

}  // namespace lytikos::drivers
