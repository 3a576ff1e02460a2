#include <fmt/format.h>

#include "base/unicode.hpp"
#include "report/document.hpp"

namespace furlong {
namespace {

std::string entity_of(char c) {
  switch (c) {
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '&': return "&amp;";
    default: return fmt::format("&#{};", static_cast<int>(c));
  }
}

std::string markdown_phrase(const Phrase& phrase) {
  // Without the selector, many fonts draw the sign as a small black glyph.
  std::string text = markdown_text(phrase.text + phrase.aside);
  if (phrase.tone == Tone::warning && text.starts_with("⚠ ")) text.insert(std::string_view("⚠").size(), "\uFE0F");
  const bool bold = (phrase.tone == Tone::strong || phrase.tone == Tone::bad) && !text.empty() && trim(text) == text;
  return bold ? "**" + text + "**" : text;
}

std::string markdown_grid(const Grid& grid) {
  std::string text = "|";
  for (const std::string& heading : grid.headings) text += ' ' + markdown_text(heading) + " |";
  text += "\n|";
  for (const bool right : grid.to_the_right) text += right ? "---:|" : "---|";
  grid.for_each_row([&](const std::vector<GridCell>& row) {
    text += "\n|";
    for (const GridCell& cell : row) {
      const Strings lines = mapped(cell, markdown_phrase);
      text += ' ' + join(lines, "<br>") + " |";
    }
  });
  return text + '\n';
}

/// At the start of a line, more characters have a meaning.
std::string markdown_line(std::string_view text) {
  std::string line = markdown_text(trim(text));
  const size_t first = line.find_first_not_of("0123456789");
  if (first != line.npos && is_one_of(line[first], first == 0 ? "#+-=" : ".)") && !is_digit(line[first + 1])) {
    line.insert(first, 1, '\\');
  }
  return line;
}

std::string markdown_bullet(const Bullet& bullet) {
  std::string text = "- " + markdown_line(bullet.text) + '\n';
  if (bullet.quotation.empty()) return text;
  std::string fence = "```";
  while (has_text(bullet.quotation, fence)) fence += '`';
  text += "  " + fence + '\n';
  for (const std::string_view line : split(bullet.quotation, '\n')) text += "  " + printable(line) + '\n';
  return text + "  " + fence + '\n';
}

std::string html_grid(const Grid& grid) {
  const auto side = [&](size_t column) { return grid.to_the_right[column] ? "" : R"( class="label")"; };
  std::string text = grid.caption.empty() ? "" : "<p>" + xml_text(grid.caption) + "</p>\n";
  text += R"(<div class="scroller"><table><thead><tr>)";
  for (size_t i = 0; i < grid.headings.size(); ++i)
    text += fmt::format("<th{}>{}</th>", side(i), xml_text(grid.headings[i]));
  text += "</tr></thead><tbody>";
  grid.for_each_row([&](const std::vector<GridCell>& row) {
    text += "\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      const Strings lines = mapped(row[i], [](const Phrase& phrase) { return xml_text(phrase.text + phrase.aside); });
      text += fmt::format("<td{}>{}</td>", side(i), join(lines, "<br>"));
    }
    text += "</tr>";
  });
  return text + "</tbody></table></div>\n";
}

}  // namespace

std::string to_html(const Document& document) {
  std::string text;
  for (const Block& block : document) {
    if (const auto* heading = std::get_if<Heading>(&block)) text += "<h2>" + xml_text(heading->text) + "</h2>\n";
    if (const auto* grid = std::get_if<Grid>(&block)) text += html_grid(*grid);
    if (const auto* bullet = std::get_if<Bullet>(&block)) {
      text += "<p>" + xml_text(bullet->text) + "</p>\n";
      if (!bullet->quotation.empty()) text += "<pre>" + xml_text(bullet->quotation) + "</pre>\n";
    }
    if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      text += fmt::format("<{0}>{1}</{0}>\n", paragraph->tone == Tone::strong ? "h3" : "p", xml_text(paragraph->text));
    }
  }
  return text;
}

std::string markdown_text(std::string_view text) {
  Strings lines;
  for (const std::string_view raw : split(text, '\n')) {
    const std::string line = printable(raw);
    std::string& escaped = lines.emplace_back();
    for (size_t i = 0; i < line.size(); ++i) {
      const char c = line[i];
      const auto is_alphanumeric = [&](size_t at) {
        return at < line.size() && (is_letter(line[at]) || is_digit(line[at]));
      };
      if (c == '<' || c == '>' || c == '&') {
        escaped += entity_of(c);
        continue;
      }
      if (c == '@' && is_letter(line[i + 1]) && !(i > 0 && is_alphanumeric(i - 1))) {
        escaped += "<span>@</span>";  // or GitHub would call the user of that name
        continue;
      }
      // Inside a word an underscore means nothing, and names are full of them. Brackets need a parenthesis to be a
      // link.
      const bool special =
          is_one_of(c, "\\|*`~$") || (c == '_' && !(i > 0 && is_alphanumeric(i - 1) && is_alphanumeric(i + 1))) ||
          (c == '[' && (has_text(line, "](") || has_text(line, "][") || has_text(line, "]:") || has_text(line, "[^")));
      if (special) escaped += '\\';
      escaped += c;
    }
  }
  return join(lines, "<br>");
}

std::string xml_text(std::string_view text) {
  std::string result;
  for (const char c : replace_all(replace_all(valid_utf8(redacted(text)), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD")) {
    if (is_one_of(c, "<>&\"'\n\t\r")) {
      result += entity_of(c);
    } else {
      result += static_cast<unsigned char>(c) < 0x20 ? printable({&c, 1}) : std::string(1, c);
    }
  }
  return result;
}

std::string to_markdown(const Document& document) {
  std::string text;
  bool in_list = false;
  for (const Block& block : document) {
    const auto* bullet = std::get_if<Bullet>(&block);
    if (!text.empty() && !(in_list && bullet != nullptr)) text += '\n';
    in_list = bullet != nullptr;
    if (in_list) text += markdown_bullet(*bullet);
    if (const auto* heading = std::get_if<Heading>(&block)) text += "### " + markdown_text(heading->text) + '\n';
    if (const auto* grid = std::get_if<Grid>(&block))
      text += (grid->caption.empty() ? "" : markdown_line(grid->caption) + "\n\n") + markdown_grid(*grid);
    if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      const bool is_plain = paragraph->tone == Tone::plain || paragraph->tone == Tone::faint;
      text += is_plain ? markdown_line(paragraph->text) : markdown_phrase({paragraph->text, paragraph->tone});
      text += '\n';
    }
  }
  return without_runner_commands(text);
}

}  // namespace furlong
