#include "extract/log/unwrap.hpp"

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

/// Joins the pieces of the objects that start on the first line of `text`. Returns the bytes that those objects take,
/// which may reach into later lines, or 0 if the line is other output.
size_t take_objects(std::string_view text, const std::string& member, PieceJoiner& joiner) {
  static const Pattern opening(R"(\{\s*(?:"|$))");
  size_t taken = 0;
  size_t line_end = std::min(text.find('\n'), text.size());
  while (const std::optional<Pattern::Match> start = opening.find(text.substr(0, line_end), taken)) {
    const std::string_view json = text.substr(start->begin);
    const JsonPrefix object = parse_json_prefix(json);
    if (!object.whole) break;
    const size_t end = start->begin + object.length;
    const Node* piece = object.value.find(member);
    if (piece != nullptr && piece->is_scalar()) {
      joiner.add_piece(piece->scalar);
    } else if (end > line_end || !json.starts_with("{\"")) {
      break;  // no event of JSON Lines, but the program's own output, or a document with the wrapping objects inside
    }
    taken = end;
    if (taken > line_end) line_end = std::min(text.find('\n', taken), text.size());
  }
  return taken;
}

bool starts_with_broken_object(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.starts_with("{\"") && !parse_json_prefix(text).whole;
}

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
  for (std::string_view rest = *text; !rest.empty();) {
    const size_t taken = take_objects(rest, member, joiner);
    const size_t end = std::min(rest.find('\n', taken), rest.size());
    const std::string_view other = rest.substr(taken, end - taken);
    number += 1 + static_cast<size_t>(std::ranges::count(rest.substr(0, taken), '\n'));
    if (taken == 0) joiner.add_lines(std::string(other) + '\n');
    const bool is_damaged = starts_with_broken_object(rest.substr(taken)) || wrapped.occurs_in(other);
    if (is_damaged && result.problem.empty()) {
      result.problem =
          fmt::format("{} line {}: the JSON is cut off or damaged here\n{}", log.name(), number, Spot{other}.line());
    }
    rest.remove_prefix(std::min(end + 1, rest.size()));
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
