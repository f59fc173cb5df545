#include <algorithm>

#include <lytikos/core/error.hpp>
#include <lytikos/io/table.hpp>

#include "io/internal/numbers.hpp"
#include "io/src/text/table_layout.hpp"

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
  TableReader(const TextFile& file, const Names& required, const Names& optional,
              const Names& incidental)
      : file_(file), columns_(required, optional, incidental) {
    for (std::size_t index = 0; index < file.lines().size(); ++index) {
      sort_line({index, file.lines()[index]});
    }
    if (header_) arrange_by_header();
    else arrange_without_header();
  }

  void visit_rows(const std::function<void(const TableRow&)>& visit) const {
    const TableLayout layout = header_ ? TableLayout(columns_, *header_) : TableLayout(columns_);
    const DecimalMark mark(rows_, layout.known());
    for (const TableLine& line : rows_) {
      at_line(line.index, [&] {
        layout.require_cells(line);
        require_usual_separator(line);
        visit(layout.read(line, mark));
      });
    }
  }

  const Names& warnings() const { return warnings_; }

 private:
  template <class Work>
  void at_line(std::size_t index, const Work& work) const {
    try {
      work();
    } catch (const InvalidArgument& error) {
      file_.refuse(index, error.what());
    }
  }

  void warn(const TableLine& line, const std::string& text) {
    warnings_.push_back(file_.about(line.index, text));
  }

  /// The rows start after the header, or without one at the first line of numbers.
  void sort_line(const TableLine& line) {
    const bool opening = rows_.empty() && !header_;
    if (line.cells.empty()) {
      // NumPy writes its header as a comment.
      if (!opening) return;
      const TableLine remark(
          line.index,
          line.text.substr(std::min(line.text.find_first_not_of(" \t#"), line.text.size())));
      if (columns_.is_header(remark, true)) header_ = remark;
      else remarks_.push_back(remark);
    } else if (const auto header = rows_.empty() ? as_header(line) : std::nullopt) {
      header_ = header;
    } else if (const auto remark = opening ? remark_that_names(line) : std::nullopt) {
      header_ = remark;
      rows_.push_back(line);
    } else if (opening && count_numbers(line) < larger<std::size_t>(line.cells.size(), 2)) {
      titles_.push_back(line);
    } else {
      rows_.push_back(line);
    }
  }

  /// A # may be part of a name, as in "Well #".
  std::optional<TableLine> as_header(const TableLine& line) const {
    TableLine whole = line.without_comments();
    // In "x,station name,z" the blank would pass for the separator.
    const TableLine by_commas = whole.split_again(',', line.text.size());
    if (whole.separator == ' ' && columns_.count_known(by_commas) > columns_.count_known(whole))
      whole = by_commas;
    const bool cut_is_header = columns_.is_header(line, false);
    const bool keeps_names =
        whole.separator != ' ' && columns_.count_known(whole) >= columns_.count_known(line);
    if (columns_.is_header(whole, false) && (keeps_names || !cut_is_header)) return whole;
    return cut_is_header ? std::optional(line) : std::nullopt;
  }

  /// "# station x z" is a header only if the first row has a cell for each of its words.
  std::optional<TableLine> remark_that_names(const TableLine& first_row) const {
    for (auto remark = remarks_.rbegin(); remark != remarks_.rend(); ++remark) {
      if (!columns_.is_header(*remark, false)) continue;
      const TableLayout layout(columns_, *remark);
      const TableLine row = layout.split(first_row);
      if (row.cells.size() == remark->cells.size() && layout.fits(row)) return *remark;
    }
    return std::nullopt;
  }

  /// Only the header tells where a label may hold separators and #, so the rows are split again.
  void arrange_by_header() {
    TableLine& header = *header_;
    if (const auto doubt = name_row_labels(columns_, header, rows_)) warn(header, *doubt);
    at_line(header.index, [&] { columns_.check(header); });
    const TableLayout layout(columns_, header);
    rows_.clear();
    for (std::size_t index = header.index + 1; index < file_.lines().size(); ++index) {
      const TableLine line(index, file_.lines()[index]), row = layout.split(line);
      if (line.cells.empty() && !layout.fits(row)) continue;
      if (!line.cells.empty() || trimmed(line.text).front() != '#') {
        rows_.push_back(row);
      } else {
        warn(line, in_quotes(line.text) +
                       " is skipped as a comment, though it fits the columns: "
                       "if it is a row, put its first cell in double quotes");
      }
    }
    require_rows();
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
      if (std::count(layout.known().begin(), layout.known().end(), column) != 0) continue;
      at_line(header.index, [&] {
        if (!columns_.check_other(header, column, rows_)) return;
        warn(header,
             "the numbers in the column " + in_quotes(header.cells[column]) + " are not used");
      });
    }
  }

  void arrange_without_header() {
    const auto damaged = std::find_if(titles_.begin(), titles_.end(), [&](const TableLine& line) {
      return is_damaged_row(line, columns_.required().size());
    });
    rows_.insert(rows_.begin(), damaged, titles_.end());
    titles_.erase(damaged, titles_.end());
    require_rows();
    for (const auto* lines : {&titles_, &remarks_}) {
      for (const TableLine& line : *lines) {
        if (!columns_.may_be_named_by(line, lines == &remarks_, rows_.front())) continue;
        file_.refuse(line.index, in_quotes(file_.lines()[line.index]) +
                                     " may be a title or the columns' names: put a line with " +
                                     listed(columns_.required()) +
                                     ", in the columns' order, before the rows");
      }
    }
  }

  void require_rows() const {
    require(!rows_.empty(), file_.path() + " has no rows of numbers" +
                                (warnings_.empty() ? "" : "; " + warnings_.front()));
  }

  /// Otherwise 12,5 among semicolons would be two numbers.
  void require_usual_separator(const TableLine& row) const {
    const TableLine& model = header_ && header_->separator == ';' ? *header_ : rows_.front();
    if (plural_of(row.separator) == plural_of(model.separator)) return;
    throw InvalidArgument(plural_of(row.separator) + " part its cells, and " +
                          plural_of(model.separator) + " those of line " +
                          std::to_string(model.index + 1));
  }

  const TextFile& file_;
  ColumnNames columns_;
  std::vector<TableLine> titles_, remarks_, rows_;
  std::optional<TableLine> header_;
  Names warnings_;
};

}  // namespace

Names read_table(const TextFile& file, const Names& required, const Names& optional,
                 const std::function<void(const TableRow&)>& visit, const Names& incidental) {
  require(!required.empty(), "a table needs a required column");
  const TableReader reader(file, required, optional, incidental);
  reader.visit_rows(visit);
  return reader.warnings();
}

}  // namespace lytikos::io
