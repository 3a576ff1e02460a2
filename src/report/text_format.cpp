#include <fmt/format.h>
#include <array>
#include <numeric>

#include "base/unicode.hpp"
#include "report/document.hpp"

namespace furlong {
namespace {

constexpr size_t column_gap = 2;

/// Draws a grid, in several panels if it is too wide for the terminal.
class GridPainter {
 public:
  GridPainter(const Grid& grid, const Terminal& terminal)
      : grid_(grid), terminal_(terminal), widths_(grid.headings.size()) {
    for (size_t i = 0; i < widths_.size(); ++i) widths_[i] = display_width(printable(grid.headings[i]));
    grid.for_each_row([&](const std::vector<GridCell>& row) {
      for (size_t i = 0; i < widths_.size(); ++i) {
        for (const Phrase& phrase : row[i]) widths_[i] = std::max(widths_[i], display_width(printable(phrase.text)));
      }
    });
    if (terminal.width > 0) narrow();
  }

  [[nodiscard]] std::string paint() const {
    std::string text;
    size_t next = grid_.labels;
    do {
      std::vector<size_t> columns(grid_.labels);
      std::iota(columns.begin(), columns.end(), 0);
      while (next < widths_.size()) {
        columns.push_back(next);
        const bool is_first = columns.size() == grid_.labels + 1;
        if (terminal_.width > 0 && !is_first && width_of(columns) > terminal_.width) {
          columns.pop_back();
          break;
        }
        ++next;
      }
      text += (text.empty() ? "" : "\n") + panel(columns);
    } while (next < widths_.size());
    return text;
  }

 private:
  [[nodiscard]] size_t width_of(const std::vector<size_t>& columns) const {
    size_t width = 0;
    for (const size_t column : columns) width += widths_[column] + column_gap;
    return width - std::min(width, column_gap);
  }

  /// Cells that are too long wrap, so nothing is lost. The labels and any one other column must fit side by side.
  void narrow() {
    const auto labels_end = widths_.begin() + static_cast<std::ptrdiff_t>(grid_.labels);
    const auto total = [&](auto end) {
      return std::accumulate(widths_.begin(), end, size_t{0},
                             [](size_t sum, size_t w) { return sum + w + column_gap; });
    };
    // Wrapping a long text a little is better than a second panel.
    constexpr size_t comfortable = 28;
    std::vector<size_t> before = widths_;
    while (total(widths_.end()) > terminal_.width + column_gap) {
      size_t* widest = nullptr;
      for (size_t i = 0; i < widths_.size(); ++i) {
        if (!grid_.to_the_right[i] && widths_[i] > comfortable && (widest == nullptr || widths_[i] > *widest)) {
          widest = &widths_[i];
        }
      }
      if (widest == nullptr) {
        std::ranges::copy(before, widths_.begin());
        break;
      }
      --*widest;
    }
    while (true) {
      const auto widest_other = std::max_element(labels_end, widths_.end());
      const auto widest = std::ranges::max_element(widths_);
      if (total(labels_end) + (widest_other == widths_.end() ? 0 : *widest_other) <= terminal_.width || *widest <= 4) {
        break;
      }
      --*widest;
    }
  }

  [[nodiscard]] std::string line_of(const std::vector<GridCell>& row, const std::vector<size_t>& columns) const {
    std::vector<GridCell> cells;
    size_t height = 1;
    for (const size_t column : columns) {
      GridCell& cell = cells.emplace_back();
      for (const Phrase& phrase : row[column]) {
        for (std::string& part : wrap(printable(phrase.text), widths_[column])) {
          cell.push_back({std::move(part), phrase.tone, phrase.background});
        }
      }
      height = std::max(height, cell.size());
    }
    std::string text;
    for (size_t line = 0; line < height; ++line) {
      for (size_t i = 0; i < columns.size(); ++i) {
        const Phrase phrase = line < cells[i].size() ? cells[i][line] : Phrase{};
        const std::string padding(widths_[columns[i]] - std::min(widths_[columns[i]], display_width(phrase.text)), ' ');
        const std::string painted = terminal_.paint(phrase.text, phrase.tone);
        const std::string padded = grid_.to_the_right[columns[i]] ? padding + painted : painted + padding;
        text.append(i == 0 ? 0 : column_gap, ' ')
            .append(phrase.background ? terminal_.fill(padded, *phrase.background) : padded);
      }
      text.erase(text.find_last_not_of(' ') + 1);
      text += '\n';
    }
    return text;
  }

  [[nodiscard]] std::string panel(const std::vector<size_t>& columns) const {
    std::vector<GridCell> headings;
    std::vector<GridCell> rule;
    for (size_t i = 0; i < widths_.size(); ++i) {
      headings.push_back({{grid_.headings[i], Tone::strong}});
      rule.push_back({{replace_all(std::string(widths_[i], '-'), "-", "─"), Tone::faint}});
    }
    std::string text = line_of(headings, columns) + line_of(rule, columns);
    grid_.for_each_row([&](const std::vector<GridCell>& row) {
      if (grid_.has_mean_row && &row == &grid_.rows.back()) text += line_of(rule, columns);
      text += line_of(row, columns);
    });
    return text;
  }

  const Grid& grid_;
  const Terminal& terminal_;
  std::vector<size_t> widths_;
};

std::string flowed(std::string_view text, Tone tone, const Terminal& terminal, std::string_view first = "",
                   std::string_view others = "") {
  std::string result;
  const size_t width = terminal.width > others.size() ? terminal.width - others.size() : SIZE_MAX;
  for (const std::string& line : wrap(printable(text), width)) {
    result.append(result.empty() ? first : others).append(terminal.paint(line, tone) + '\n');
  }
  return result;
}

}  // namespace

std::string Terminal::paint(std::string_view text, Tone tone) const {
  constexpr std::array<std::string_view, 6> codes{"", "1", "2", "32", "1;31", "33"};
  if (!colour || tone == Tone::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<size_t>(tone)), text);
}

Colour ink_on(Colour background) {
  const uint32_t brightness = 299 * (background >> 16U) + 587 * (background >> 8U & 255U) + 114 * (background & 255U);
  return brightness > 135'000 ? 0x000000 : 0xFFFFFF;
}

std::string Terminal::fill(std::string_view text, Colour background) const {
  if (!colour) return std::string(text);
  // The cube of 216 colours works in more terminals than true colour does.
  const auto level = [&](unsigned shift) { return (std::max(background >> shift & 255U, 35U) - 35) / 40; };
  return fmt::format("\x1b[38;5;{};48;5;{}m{}\x1b[0m", ink_on(background) == 0 ? 16 : 231,
                     16 + 36 * level(16) + 6 * level(8) + level(0), text);
}

std::string to_text(const Document& document, const Terminal& terminal) {
  std::string text;
  const Block* previous = nullptr;
  for (const Block& block : document) {
    const bool follows_closely = previous == nullptr || std::holds_alternative<Heading>(*previous) ||
                                 (previous->index() == block.index() && !std::holds_alternative<Grid>(block));
    if (!follows_closely) text += '\n';
    previous = &block;
    if (const auto* heading = std::get_if<Heading>(&block)) text += flowed(heading->text, Tone::strong, terminal);
    if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      text += flowed(paragraph->text, paragraph->tone, terminal, "", "  ");
    }
    if (const auto* grid = std::get_if<Grid>(&block)) text += GridPainter(*grid, terminal).paint();
    if (const auto* bullet = std::get_if<Bullet>(&block)) {
      text += flowed(bullet->text, Tone::plain, terminal, "- ", "  ");
      for (const std::string_view line : split(bullet->quotation, '\n')) {
        if (!line.empty()) text += flowed(line, Tone::faint, terminal, "    ", "    ");
      }
    }
  }
  return without_runner_commands(text);
}

}  // namespace furlong
