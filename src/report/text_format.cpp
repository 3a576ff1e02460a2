#include <fmt/format.h>
#include <array>

#include "base/unicode.hpp"
#include "report/document.hpp"

namespace furlong {

std::string Terminal::flow(std::string_view text, Tone tone, std::string_view first, std::string_view others) const {
  std::string result;
  for (const std::string& line : wrap(printable(text), width > others.size() ? width - others.size() : SIZE_MAX))
    result.append(result.empty() ? first : others).append(paint(line, tone) + '\n');
  return result;
}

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
    const auto* paragraph = std::get_if<Paragraph>(&block);
    const bool stands_alone =
        std::holds_alternative<Grid>(block) || (paragraph != nullptr && paragraph->tone == Tone::strong);
    const bool follows_closely = previous == nullptr || std::holds_alternative<Heading>(*previous) ||
                                 (previous->index() == block.index() && !stands_alone);
    if (!follows_closely) text += '\n';
    previous = &block;
    if (const auto* heading = std::get_if<Heading>(&block)) text += terminal.flow(heading->text, Tone::strong);
    if (paragraph != nullptr) {
      text += terminal.flow(paragraph->text, paragraph->tone, "", "  ");
    }
    if (const auto* grid = std::get_if<Grid>(&block)) text += to_text(*grid, terminal);
    if (const auto* bullet = std::get_if<Bullet>(&block)) {
      text += terminal.flow(bullet->text, Tone::plain, "- ", "  ");
      for (const std::string_view line : split(bullet->quotation, '\n')) {
        if (!line.empty()) text += terminal.flow(line, Tone::faint, "    ", "    ");
      }
    }
  }
  return without_runner_commands(text);
}

}  // namespace furlong
