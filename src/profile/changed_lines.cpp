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
    const std::string_view rest = line.substr(line.find(" +") + 2);
    const std::vector<std::string_view> numbers = split(rest.substr(0, rest.find(' ')), ',');
    const auto number = [&](size_t i) {
      return static_cast<int>(i < numbers.size() ? parse_integer(numbers[i]).value_or(0) : 1);
    };
    by_file_[file].push_back({number(0), number(1)});
  }
}

bool ChangedLines::any_between(const std::string& file, std::pair<int, int> lines) const {
  return has(file) && std::ranges::any_of(by_file_.at(file), [&](const Hunk& hunk) {
           if (hunk.count == 0) return lines.first <= hunk.first && hunk.first < lines.second;
           return hunk.first <= lines.second && hunk.first + hunk.count > lines.first;
         });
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
