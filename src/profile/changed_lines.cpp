#include "profile/changed_lines.hpp"

#include "base/numbers.hpp"

namespace furlong {
namespace {

/// "f" of "ns::Type<int>::f<char>".
std::string last_word(std::string_view function) {
  std::string bare;
  int depth = 0;
  for (const char c : function) {
    depth += static_cast<int>(c == '<');
    if (depth == 0) bare += c;
    depth -= static_cast<int>(c == '>' && depth > 0);
  }
  return {std::find_if_not(bare.rbegin(), bare.rend(), is_word).base(), bare.end()};
}

bool is_head_of(std::string_view line, const std::string& name) {
  const size_t at = line.find(name);
  if (at == line.npos || trim(line).ends_with(';') || (at > 0 && is_word(line[at - 1]))) return false;
  const std::string_view rest = trim(line.substr(at + name.size()));
  return rest.starts_with('(') || rest.starts_with('<');
}

}  // namespace

ChangedLines::ChangedLines(std::string_view patch) {
  std::string file;
  std::string_view previous;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("+++ ") && previous.starts_with("--- ")) file = trim(line.substr(4));
    previous = line;
    if (!line.starts_with("@@ -") || !has_text(line, " +")) continue;
    const auto span_after = [&](std::string_view sign) {
      const std::string_view rest = line.substr(line.find(sign) + sign.size());
      const std::vector<std::string_view> numbers = split(rest.substr(0, rest.find(' ')), ',');
      const auto number = [&](size_t i) {
        return static_cast<int>(
            i < numbers.size() ? std::clamp<int64_t>(parse_integer(numbers[i]).value_or(0), 0, 1 << 29) : 1);
      };
      return Span{number(0), number(1)};
    };
    by_file_[file].push_back({span_after(" -"), span_after(" +")});
  }
}

std::vector<int> ChangedLines::between(const std::string& file, std::pair<int, int> lines) const {
  std::vector<int> found;
  if (!has(file)) return found;
  for (const Hunk& hunk : by_file_.at(file)) {
    const auto [first, count] = hunk.newer;
    if (count == 0 && lines.first <= first && first < lines.second) found.push_back(first + 1);
    for (int line = std::max(first, lines.first); line < first + count && line <= lines.second; ++line)
      found.push_back(line);
  }
  return found;
}

int ChangedLines::line_after(const std::string& file, int line) const {
  int moved = line;
  if (!has(file)) return moved;
  for (const auto& [older, newer] : by_file_.at(file)) {
    if (line >= older.first + std::max(older.count, 1)) moved += newer.count - older.count;
  }
  return moved;
}

int end_of_indented_block(std::string_view source, int first) {
  const std::vector<std::string_view> lines = split(source, '\n');
  if (first == 0 || first > std::ssize(lines)) return static_cast<int>(lines.size());
  const auto depth_of = [](std::string_view line) { return line.find_first_not_of(" \t\r"); };
  int last = first;
  for (int next = first + 1; next <= std::ssize(lines); ++next) {
    const std::string_view text = trim(lines[next - 1]);
    if (text.empty()) continue;
    const bool is_inside = depth_of(lines[next - 1]) > depth_of(lines[first - 1]) ||
                           trim(lines[last - 1]).starts_with('@');  // a decorator
    if (!is_inside && !is_one_of(text.front(), ")]{}")) break;
    last = next;
    if (!is_inside && !is_one_of(text.back(), "{:")) break;
  }
  return last;
}

std::pair<int, int> extent_of_function(std::string_view source, std::string_view function, std::pair<int, int> known) {
  const std::vector<std::string_view> lines = split(source, '\n');
  const std::string name = last_word(function);
  const auto count = static_cast<int>(lines.size());
  if (name.empty() || known.first > count) return known;
  int first = known.first;
  while (first > 0 && !is_head_of(lines[first - 1], name)) --first;
  std::ptrdiff_t depth = 0;
  for (int last = first; first > 0 && last <= count; ++last) {
    depth += std::ranges::count(lines[last - 1], '{') - std::ranges::count(lines[last - 1], '}');
    if (depth <= 0 && has_text(lines[last - 1], "}"))
      return last >= known.first ? std::pair(first, std::max(last, known.second)) : known;
  }
  return known;
}

}  // namespace furlong
