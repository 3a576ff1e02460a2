#include "extract/log/unwrap.hpp"

#include <algorithm>

#include "base/json.hpp"

namespace furlong {
namespace {

/// Puts pieces of output together into lines.
class PieceJoiner {
 public:
  void add_piece(std::string_view piece) {
    open_line_ += piece;
    const size_t whole = open_line_.rfind('\n') + 1;
    add_lines(std::string_view(open_line_).substr(0, whole));
    open_line_.erase(0, whole);
  }

  /// They come before a line that is still open, and do not split it.
  void add_lines(std::string_view lines) {
    text_ += lines;
    lines_ += static_cast<size_t>(std::ranges::count(lines, '\n'));
  }

  void pad_to(size_t lines) {
    while (lines_ < lines) add_lines("\n");
  }

  [[nodiscard]] std::string text() const { return text_ + open_line_; }

 private:
  std::string text_;
  std::string open_line_;
  size_t lines_ = 0;
};

}  // namespace

Unwrapper::Unwrapped Unwrapper::unwrap_one(const Log& log, const std::string& member) {
  const Pattern wrapped('"' + Pattern::quote(member) + R"("\s*:\s*")");
  if (!line_that_matches(wrapped, {&log})) return {};
  Unwrapped result;
  const std::string* text = log.whole();
  if (text == nullptr) {
    result.problem = fmt::format("{} is past the {} MiB that 'unwrap' takes", log.name(), Log::max_whole_size >> 20U);
    return result;
  }
  PieceJoiner joiner;
  size_t number = 0;
  for (const std::string_view line : split(*text, '\n')) {
    ++number;
    const size_t start = std::min(line.find("{\""), line.size());
    const JsonPrefix object = start < line.size() ? parse_json_prefix(line.substr(start)) : JsonPrefix{};
    const Node* piece = object.whole ? object.value.find(member) : nullptr;
    if (piece != nullptr && piece->is_scalar()) {
      joiner.add_piece(piece->scalar);
    } else if (!object.whole) {
      joiner.add_lines(std::string(line) + '\n');
      const bool is_damaged = trim(line).starts_with("{\"") || wrapped.occurs_in(line);
      if (is_damaged && result.problem.empty()) {
        result.problem =
            fmt::format("{} line {}: the JSON is cut off or damaged here\n{}", log.name(), number, Spot{line}.line());
      }
    }
    joiner.pad_to(number);
  }
  result.log = log.inner(member, joiner.text());
  return result;
}

Logs Unwrapper::unwrap(Logs logs, const std::string& member) {
  if (member.empty()) return logs;
  for (const Log*& log : logs) {
    const auto [entry, is_new] = known_.try_emplace({log->path(), member});
    Unwrapped& unwrapped = entry->second;
    if (is_new) unwrapped = unwrap_one(*log, member);
    if (!unwrapped.problem.empty()) complain_(unwrapped.problem);
    if (unwrapped.log) log = &*unwrapped.log;
  }
  return logs;
}

}  // namespace furlong
