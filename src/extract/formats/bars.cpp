#include "extract/formats/bars.hpp"

#include "extract/log/pattern.hpp"

namespace furlong {

bool is_rule(std::string_view line) {
  return line.find_first_not_of(" \t|:+=#*_-") == line.npos && line.find_first_of("-=_*") != line.npos;
}

Strings markdown_cells(std::string_view line, bool spaced) {
  line = trim(line);
  if (line.starts_with('|')) line.remove_prefix(1);
  Strings cells(1);
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '\\' && line.substr(at + 1, 1) == "|") {
      cells.back() += '|';
      ++at;
    } else if (line[at] != '|' || (spaced && at > 0 && !is_space(line[at - 1]))) {
      cells.back() += line[at];
    } else if (at + 1 < line.size()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) {
    std::string_view text = trim(cell);
    for (const std::string_view mark : {"**", "`"}) {
      if (text.size() > 2 * mark.size() && text.starts_with(mark) && text.ends_with(mark)) {
        text = text.substr(mark.size(), text.size() - 2 * mark.size());
      }
    }
    cell = std::string(text);
  }
  return cells;
}

bool has_drawn_boxes(std::string_view text) {
  return has_text(text, "│") || has_text(text, "║") || has_text(text, "─");
}

std::string with_plain_boxes(std::string_view text) {
  static const Pattern upright("[│┃║]");
  static const Pattern level("[─━═]");
  static const Pattern joint("[┌-╋╒-╰]");
  return joint.replace_all(level.replace_all(upright.replace_all(std::string(text), "|"), "-"), "+");
}

}  // namespace furlong
