#include "drivers/files/table.hpp"

#include <algorithm>

#include <lytikos/core/error.hpp>

#include "drivers/files/table_line.hpp"
#include "drivers/frame/numbers.hpp"

namespace lytikos::drivers {
namespace {

using Cells = std::vector<std::string>;

std::string listed(const Cells& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

class TableReader {
 public:
  TableReader(const TextFile& file, const Cells& required, const Cells& optional)
      : file_(file), required_(required), known_(required) {
    known_.insert(known_.end(), optional.begin(), optional.end());
    for (std::size_t index = 0; index < file.lines().size(); ++index) {
      at_line(index, [&] { sort_line(index, file.lines()[index]); });
    }
    // Without a header to end the title, a line of mostly numbers is a damaged row.
    const auto damaged = std::find_if(titles_.begin(), titles_.end(), [](const TableLine& line) {
      return line.cells.size() > 1 && 2 * count_numbers(line.cells) > line.cells.size();
    });
    if (!header_) {
      rows_.insert(rows_.begin(), damaged, titles_.end());
      titles_.erase(damaged, titles_.end());
    }
    require(!rows_.empty(), file.path() + " has no rows of numbers");
  }

  void visit_rows(const std::function<void(const TableRow&)>& visit) const {
    const Cells names = column_names();
    std::size_t needed = names.size();  // labels at the end may be left out
    while (!is_known(names[needed - 1])) --needed;
    const DecimalMark mark(rows_);
    for (const TableLine& line : rows_) {
      at_line(line.index, [&] {
        const std::size_t count = line.cells.size();
        if (count < needed || count > names.size()) {
          throw InvalidArgument("expected " + std::to_string(names.size()) + " cells (" +
                                listed(names) + "), not " + std::to_string(count));
        }
        TableRow row;
        for (std::size_t k = 0; k < needed; ++k) {
          if (is_known(names[k])) row[names[k]] = mark.read(line.cells[k]);
        }
        visit(row);
      });
    }
  }

 private:
  template <class Work>
  void at_line(std::size_t index, const Work& work) const {
    try {
      work();
    } catch (const InvalidArgument& error) {
      file_.refuse(index, error.what());
    }
  }

  bool is_known(const std::string& name) const {
    return std::count(known_.begin(), known_.end(), lower_case(name)) == 1;
  }

  std::size_t count_names(const Cells& cells) const {
    return std::count_if(cells.begin(), cells.end(),
                         [&](const auto& cell) { return is_known(cell); });
  }

  static std::size_t count_numbers(const Cells& cells) {
    return std::count_if(cells.begin(), cells.end(),
                         [](const std::string& cell) { return number_in(cell).has_value(); });
  }

  /// The required names among the cells, in their order there.
  Cells required_among(const Cells& cells) const {
    Cells found;
    for (const std::string& cell : cells) {
      const auto name = std::find(required_.begin(), required_.end(), lower_case(cell));
      if (name != required_.end()) found.push_back(*name);
    }
    return found;
  }

  bool has_names_alone(const Cells& cells) const {
    return cells.size() > 1 && count_names(cells) == cells.size();
  }

  bool is_header(const Cells& cells) const {
    return has_names_alone(cells) || required_among(cells).size() == required_.size();
  }

  /// The rows start after the header, or without one at the first line of numbers.
  void sort_line(std::size_t index, const std::string& text) {
    const bool opening = rows_.empty() && !header_;
    // NumPy writes its header as a comment. One with further words counts if it tells another
    // order.
    if (opening && text.rfind('#', 0) == 0 && text.find('#', 1) == std::string::npos) {
      const TableLine line(index, text.substr(1));
      if (has_names_alone(line.cells) ||
          (is_header(line.cells) && required_among(line.cells) != required_))
        header_ = line;
    }
    TableLine line(index, text);
    if (line.cells.empty()) return;
    if (rows_.empty() && is_header(line.cells)) header_ = line;
    else if (opening && count_numbers(line.cells) < larger<std::size_t>(line.cells.size(), 2))
      titles_.push_back(line);
    else rows_.push_back(line);
  }

  /// Whether a line that could be a title could as well be a misspelt header, or a damaged row.
  bool is_in_doubt(const TableLine& title) const {
    const Cells& cells = title.cells;
    return 2 * count_names(cells) > cells.size() || (title.separator == rows_.front().separator &&
                                                     cells.size() == rows_.front().cells.size());
  }

  void require_columns(const Cells& names) const {
    // A column of text is a label. One of numbers may be misspelt, and is never dropped.
    for (std::size_t k = 0; k < names.size(); ++k) {
      const auto has_number = [&](const TableLine& row) {
        return k < row.cells.size() && number_in(row.cells[k]);
      };
      if (is_known(names[k]) || std::none_of(rows_.begin(), rows_.end(), has_number)) continue;
      throw InvalidArgument(in_quotes(names[k]) + " is not one of the columns " + listed(known_) +
                            "; if this is a title, put # before it");
    }
    for (const std::string& name : known_) {
      const auto count = std::count(names.begin(), names.end(), name);
      require(count < 2, "there are two columns named " + name);
      require(count >= std::count(required_.begin(), required_.end(), name),
              "there is no column named " + name);
    }
  }

  Cells column_names() const {
    Cells names = required_;
    const auto take = [&](const TableLine& line) {
      names = line.cells;
      for (std::string& name : names) name = lower_case(name);
      at_line(line.index, [&] { require_columns(names); });
    };
    if (header_) take(*header_);
    for (const TableLine& title : titles_) {
      if (!header_ && is_in_doubt(title)) take(title);
    }
    return names;
  }

  const TextFile& file_;
  const Cells& required_;
  Cells known_;
  std::vector<TableLine> titles_, rows_;
  std::optional<TableLine> header_;
};

}  // namespace

void read_table(const TextFile& file, const Cells& required, const Cells& optional,
                const std::function<void(const TableRow&)>& visit) {
  TableReader(file, required, optional).visit_rows(visit);
}

}  // namespace lytikos::drivers
