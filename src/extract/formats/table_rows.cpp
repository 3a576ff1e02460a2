// Finds Markdown and aligned tables among other output.

#include "extract/formats/aligned.hpp"
#include "extract/formats/bars.hpp"
#include "extract/formats/lookalikes.hpp"

namespace furlong {
namespace {

class TableFinder {
 public:
  TableFinder(const Reader& reader, std::string_view text, const RowSink& sink)
      : reader_(reader),
        text_(text),
        lines_(split(text, '\n')),
        sink_(sink),
        sections_(reader),
        described_(describes_header(reader)) {
    sections_.enter(text);
  }

  void find_all() {
    while (at_ < lines_.size()) {
      if (starts_markdown(at_)) {
        read_markdown();
      } else if (const std::optional<Start> start = starts_aligned(at_)) {
        read_aligned(start->table, start->first_row);
      } else {
        if (sink_.hint && has_text(trim(lines_[at_]), "  ")) {
          if (const std::optional<Start> other = starts_aligned(at_, true)) note_header(other->table.headings(), false);
        }
        ++at_;
      }
    }
  }

 private:
  struct Start {
    AlignedTable table;
    size_t first_row = 0;
  };

  [[nodiscard]] Spot spot(size_t line) const {
    return {text_, static_cast<size_t>(lines_[line].data() - text_.data())};
  }

  [[nodiscard]] bool starts_markdown(size_t line) const {
    if (line + 1 >= lines_.size() || !has_text(lines_[line], "|") || is_rule(lines_[line])) return false;
    // The last row of a boxed table stands above a rule too, but no row follows that rule.
    const std::string_view below = lines_[line + 1];
    const bool boxed = trim(below).starts_with('+');
    return is_rule(below) && below.find_first_of("|+") != below.npos &&
           (!boxed || (line > 0 && is_rule(lines_[line - 1]) &&
                       AlignedTable::could_be_header(replace_all(lines_[line], "|", "  "))));
  }

  void note_header(const Strings& headings, bool wanted) const {
    if (!sink_.hint) return;
    if (wanted) {
      sink_.hint(fmt::format("no row follows the header on line {}", at_ + 1));
    } else {
      sink_.hint(
          fmt::format("the table on line {} lacks the wanted columns; it has: {}", at_ + 1, join_some(headings)));
    }
  }

  std::vector<Field> columns_of(const Strings& headings) const {
    return column_fields(reader_.columns.empty() ? headings : reader_.columns);
  }

  /// `table_number` is for a program that prints several tables under one title, and nothing to tell them apart.
  void count_table() {
    if (sections_.passed() != titles_) tables_ = 0;
    titles_ = sections_.passed();
    ++tables_;
  }

  void add_row(std::vector<Row>& rows, const std::vector<Field>& columns, const Strings& cells) {
    Row& row = rows.emplace_back(Row{columns, spot(at_)});
    for (size_t i = 0; i < cells.size(); ++i) row.fields[i].text = cells[i];
    std::erase_if(row.fields, [](const Field& field) { return field.name.empty(); });
    sections_.add_fields(row);
    if (rows.size() == 1) count_table();
    // A reader with a `header` may well pick one of several such tables.
    if (rows.size() == 1 && sink_.lookalike && !reader_.header) sink_.lookalike(lines_like_row(lines_[at_]));
    if (!reader_.fields.empty())
      row.fields.push_back({"table_number", std::to_string(tables_), Field::Origin::context});
  }

  /// If another table starts here, in the middle of one with this layout, the line on which the outer one goes on.
  [[nodiscard]] std::optional<size_t> past_inner_table(const BarLayout& outer) const {
    const BarLayout inner(lines_[at_]);
    if (inner == outer || trim(lines_[at_ - 1]).empty()) return std::nullopt;
    bool has_header = false;
    for (size_t line = at_; line < lines_.size() && !trim(lines_[line]).empty(); ++line) {
      const size_t most_lines = has_header ? 100 : 4;
      if (line >= at_ + most_lines) break;
      if (!has_text(lines_[line], "|")) continue;
      if (const BarLayout layout(lines_[line]); layout != inner) {
        const bool goes_on = has_header && layout.cells == outer.cells && layout.first_width >= outer.first_width &&
                             !starts_markdown(line);
        return goes_on ? std::optional(line) : std::nullopt;
      }
      // Only in a table that is padded does another layout mean another table.
      has_header |= starts_markdown(line) && BarLayout(lines_[line + 1]) == inner &&
                    inner.first_width != outer.first_width &&
                    !is_wanted_header(reader_, markdown_cells(lines_[line]), lines_[line]);
    }
    return std::nullopt;
  }

  /// Messages from the program may stand between the rows, so a table with bars goes on until the next one.
  void read_markdown() {
    const Strings headings = markdown_cells(lines_[at_]);
    const bool wanted = is_wanted_header(reader_, headings, lines_[at_]);
    const bool fenced = trim(lines_[at_]).starts_with('|');
    std::vector<Field> columns = columns_of(headings);
    note_header(headings, wanted);
    std::vector<Row> rows;
    const BarLayout layout(lines_[at_]);
    for (at_ += 2; at_ < lines_.size(); ++at_) {
      if (wanted && fenced && lines_[at_].starts_with('|') && lines_[at_].find('|', 1) != layout.first_width) {
        at_ = past_inner_table(layout).value_or(at_);
      }
      if (starts_markdown(at_)) break;
      const std::string_view line = trim(lines_[at_]);
      const size_t bar = line.find('|');
      if (bar == line.npos && (!fenced || starts_aligned(at_))) break;
      if (bar == line.npos || !wanted || is_rule(line)) continue;
      Strings cells = markdown_cells(fenced ? line.substr(bar) : line);
      if (cells.size() > columns.size()) {
        Strings spaced = markdown_cells(fenced ? line.substr(bar) : line, true);
        if (spaced.size() == columns.size()) cells = std::move(spaced);
      }
      if (cells.size() == columns.size() && (!fenced || line.ends_with('|'))) {
        if (!rows.empty() || !take_units(columns, cells)) add_row(rows, columns, cells);
      } else if (bar == 0 || !fenced) {
        sink_.problem(spot(at_), cells.size() == columns.size()
                                     ? "the row is cut off"
                                     : fmt::format("the row has {} and the header {}", counted(cells.size(), "cell"),
                                                   columns.size()));
      }
    }
    sink_.table(rows);
  }

  /// `any` also takes a header that the reader does not want.
  [[nodiscard]] std::optional<Start> starts_aligned(size_t line, bool any = false) const {
    const std::string_view header = lines_[line];
    const bool named = reader_.header && !any;
    if (named ? !reader_.header->occurs_in(header) : !AlignedTable::could_be_header(header)) return std::nullopt;
    std::vector<Strings> ways = AlignedTable::ways_to_split(header);
    if (named && !reader_.columns.empty()) ways = {reader_.columns};
    std::erase_if(ways, [&](const Strings& headings) { return !any && !is_wanted_header(reader_, headings, header); });

    // Rules and units may stand below any header, and messages below one that is known to be the right one.
    size_t messages_allowed = described_ && !any ? 20 : 0;
    for (size_t first = line + 1; first < std::min(lines_.size(), line + 40) && !ways.empty(); ++first) {
      const std::string_view row = trim(lines_[first]);
      if (row.empty() || is_rule(row) || trim(row.substr(row.starts_with('#') ? 1 : 0)).starts_with('(')) continue;
      for (const Strings& headings : ways) {
        if (std::optional<AlignedTable> table = AlignedTable::start(header, headings, lines_[first])) {
          return Start{std::move(*table), first};
        }
      }
      if (messages_allowed == 0 || (named && reader_.header->occurs_in(lines_[first]))) break;
      --messages_allowed;
    }
    return std::nullopt;
  }

  void read_aligned(const AlignedTable& table, size_t first_row) {
    const std::string_view header = lines_[at_];
    std::vector<Field> columns = columns_of(table.headings());
    std::vector<Row> rows;
    if (first_row > at_ + 1) {
      if (const std::optional<Strings> units = table.under_headings(lines_[at_ + 1])) take_units(columns, *units);
    }
    bool below_a_row = true;
    for (at_ = first_row; at_ < lines_.size() && columns.size() == table.headings().size(); ++at_) {
      const std::string_view line = lines_[at_];
      if (line == header || starts_markdown(at_) || (described_ && starts_aligned(at_))) break;
      const bool is_remark = trim(line).starts_with('#') || is_rule(line);
      std::optional<Strings> cells = is_remark ? std::nullopt : table.cells(line, below_a_row);
      if (!cells && !is_remark && below_a_row && at_ + 1 < lines_.size()) {
        cells = table.wrapped_cells(line, lines_[at_ + 1]);
        if (cells) ++at_;
      }
      if (cells) {
        add_row(rows, columns, *cells);
      } else if (below_a_row && !is_remark && table.is_broken_row(line)) {
        sink_.problem(spot(at_),
                      fmt::format("the row does not have the {} of its header", counted(columns.size(), "cell")));
      } else if ((has_text(trim(line), "  ") || has_text(trim(line), "\t")) && starts_aligned(at_, true)) {
        break;
      }
      below_a_row = cells.has_value();
    }
    sink_.table(rows);
  }

  const Reader& reader_;
  std::string_view text_;
  std::vector<std::string_view> lines_;
  const RowSink& sink_;
  Sections sections_;
  bool described_;
  size_t at_ = 0;
  size_t titles_ = 0;
  size_t tables_ = 0;  ///< With rows, since the last title.
};

}  // namespace

void table_rows(const Reader& reader, std::string_view text, const RowSink& sink) {
  const std::string plain = has_drawn_boxes(text) ? with_plain_boxes(text) : "";
  TableFinder(reader, plain.empty() ? text : plain, sink).find_all();
}

}  // namespace furlong
