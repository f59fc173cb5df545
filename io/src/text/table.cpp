#include <algorithm>

#include <lytikos/core/error.hpp>
#include <lytikos/io/table.hpp>

#include "io/src/text/numbers.hpp"
#include "io/src/text/table_columns.hpp"

namespace lytikos::io {
namespace {

using Names = ColumnNames::Names;

std::size_t count_numbers(const TableLine& line) {
  return std::count_if(line.cells.begin(), line.cells.end(),
                       [](const std::string& cell) { return number_in(cell).has_value(); });
}

/// Whether it has mostly numbers, or starts with one and has `enough` among units or odd blanks.
bool is_damaged_row(const TableLine& line, std::size_t enough) {
  if (line.cells.size() > 1 && 2 * count_numbers(line) > line.cells.size()) return true;
  std::string text = listed(line.cells);
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return byte > 127; }, ' ');
  const Names words = words_of(text);
  const std::size_t numbers = std::count_if(words.begin(), words.end(), starts_as_number);
  return numbers >= enough && starts_as_number(words.front());
}

std::string plural_of(char separator) {
  return separator == ';' ? "semicolons" : separator == ',' ? "commas" : "blanks";
}

class TableReader {
 public:
  TableReader(const TextFile& file, const Names& required, const Names& optional)
      : file_(file), columns_(required, optional) {
    for (std::size_t index = 0; index < file.lines().size(); ++index) {
      at_line(index, [&] { sort_line(index, file.lines()[index]); });
    }
    if (!header_) {
      const auto damaged = std::find_if(titles_.begin(), titles_.end(), [&](const TableLine& line) {
        return is_damaged_row(line, required.size());
      });
      rows_.insert(rows_.begin(), damaged, titles_.end());
      titles_.erase(damaged, titles_.end());
    }
    require(!rows_.empty(), file.path() + " has no rows of numbers");
  }

  void visit_rows(const std::function<void(const TableRow&)>& visit) const {
    const Names names = column_names();
    std::size_t needed = names.size();  // labels at the end may be left out
    while (!columns_.is_known(names[needed - 1])) --needed;
    const DecimalMark mark(rows_);
    for (const TableLine& line : rows_) {
      at_line(line.index, [&] {
        const std::size_t count = line.cells.size();
        if (count < needed || count > names.size()) {
          throw InvalidArgument("expected " + std::to_string(names.size()) + " cells (" +
                                listed(names) + "), not " + std::to_string(count));
        }
        require_usual_separator(line);
        TableRow row;
        for (std::size_t k = 0; k < needed; ++k) {
          if (columns_.is_known(names[k])) row[names[k]] = mark.read(line.cells[k]);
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

  /// The rows start after the header, or without one at the first line of numbers.
  void sort_line(std::size_t index, const std::string& text) {
    const bool opening = rows_.empty() && !header_;
    const TableLine line(index, text);
    if (line.cells.empty()) {
      // NumPy writes its header as a comment.
      if (!opening) return;
      const TableLine remark(index,
                             text.substr(std::min(text.find_first_not_of(" \t#"), text.size())));
      if (columns_.is_header(remark, true)) header_ = remark;
      else remarks_.push_back(remark);
    } else if (rows_.empty() && columns_.is_header(line, false)) {
      header_ = line;
    } else if (opening && count_numbers(line) < larger<std::size_t>(line.cells.size(), 2)) {
      titles_.push_back(line);
    } else {
      rows_.push_back(line);
    }
  }

  Names column_names() const {
    Names names = columns_.required();
    if (header_) {
      at_line(header_->index, [&] { names = columns_.read(*header_, rows_); });
      return names;
    }
    for (const auto* lines : {&titles_, &remarks_}) {
      for (const TableLine& line : *lines) {
        if (!columns_.may_be_named_by(line, lines == &remarks_, rows_.front())) continue;
        file_.refuse(line.index, in_quotes(file_.lines()[line.index]) +
                                     " may be a title or the columns' names: put a line with " +
                                     listed(names) + ", in the columns' order, before the rows");
      }
    }
    return names;
  }

  /// Otherwise 12,5 among semicolons would be two numbers.
  void require_usual_separator(const TableLine& row) const {
    const TableLine& model = header_ && header_->separator == ';' ? *header_ : rows_.front();
    if (row.separator == model.separator) return;
    throw InvalidArgument(plural_of(row.separator) + " part its cells, and " +
                          plural_of(model.separator) + " those of line " +
                          std::to_string(model.index + 1));
  }

  const TextFile& file_;
  ColumnNames columns_;
  std::vector<TableLine> titles_, remarks_, rows_;
  std::optional<TableLine> header_;
};

}  // namespace

void read_table(const TextFile& file, const Names& required, const Names& optional,
                const std::function<void(const TableRow&)>& visit) {
  TableReader(file, required, optional).visit_rows(visit);
}

}  // namespace lytikos::io
