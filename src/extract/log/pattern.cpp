#include "extract/log/pattern.hpp"

#include <re2/re2.h>
#include <array>
#include <cstring>
#include <mutex>

namespace furlong {
namespace {

std::string in_dialect_of_re2(std::string source) {
  static const RE2 short_group(R"((^|[^\\])\(\?<(\w+)>)");  // most engines but RE2 take (?<name>...)
  RE2::GlobalReplace(&source, short_group, R"(\1(?P<\2>)");
  return "(?m)" + source;
}

/// The text with which every match starts.
std::string fixed_start(const RE2& expression) {
  // RE2 gives the range for the start of a text, where these mean something else than inside it.
  if (has_text(expression.pattern(), "\\b") || has_text(expression.pattern(), "\\B")) return {};
  std::string least;
  std::string greatest;
  if (!expression.PossibleMatchRange(&least, &greatest, 32)) return {};
  return {least.begin(), std::ranges::mismatch(least, greatest).in1};
}

size_t find_by_memmem(std::string_view text, std::string_view clue) {
  const auto* found = static_cast<const char*>(memmem(text.data(), text.size(), clue.data(), clue.size()));
  return found == nullptr ? text.npos : static_cast<size_t>(found - text.data());
}

/// A search for one byte is several times faster than one for a word, as long as it seldom stops. So if the clue is not
/// near, the search goes by that byte of it which is rarest at the start of the text.
size_t find_clue(std::string_view text, std::string_view clue) {
  constexpr size_t sample_size = size_t{1} << 13U;
  const std::string_view sample = text.substr(0, sample_size);
  if (const size_t near = find_by_memmem(sample, clue); near != text.npos) return near;
  std::array<size_t, 256> counts{};
  for (const char c : sample) ++counts[static_cast<unsigned char>(c)];
  const auto count_of = [&](char c) { return counts[static_cast<unsigned char>(c)]; };
  const char rarest = std::ranges::min(clue, {}, count_of);
  // memmem steps by the length of the clue, and a stop costs about eight of its steps.
  if (8 * count_of(rarest) > sample_size / clue.size()) return find_by_memmem(text, clue);
  const size_t offset = clue.find(rarest);
  for (size_t at = text.find(rarest, offset); at != text.npos; at = text.find(rarest, at + 1)) {
    if (text.substr(at - offset).starts_with(clue)) return at - offset;
  }
  return text.npos;
}

}  // namespace

struct Pattern::Compiled {
  explicit Compiled(const std::string& source) : expression(in_dialect_of_re2(source), RE2::Quiet) {}

  RE2 expression;
  std::once_flag start_is_known;  ///< Few patterns ever meet a text that is long enough to need it.
  std::string start;
};

Pattern::Pattern(const std::string& source, const Place& place)
    : source_(source), compiled_(std::make_shared<Compiled>(source)) {
  if (compiled_->expression.ok()) return;
  const bool unsupported = has_text(source, "(?=") || has_text(source, "(?!") || has_text(source, "(?<=") ||
                           has_text(source, "(?<!") || has_text(source, "\\1");
  fail(place, "bad pattern: {}; {}", furlong::replace_all(compiled_->expression.error(), "(?m)", ""),
       unsupported ? "patterns are RE2's, without look-around and back-references"
                   : "put a backslash before a bracket or symbol that stands for itself");
}

Pattern Pattern::with_clue(std::string clue) const {
  Pattern copy = *this;
  copy.clue_ = std::move(clue);
  return copy;
}

/// RE2 skips to the first letter of a pattern at best, which gains nothing if that letter is common.
size_t Pattern::skip_ahead(std::string_view text, size_t from) const {
  constexpr size_t long_text = size_t{1} << 16U;
  const std::string_view rest = text.substr(from);
  if (rest.size() < long_text) return from;
  std::call_once(compiled_->start_is_known, [&] { compiled_->start = fixed_start(compiled_->expression); });
  const std::string& clue = clue_.empty() ? compiled_->start : clue_;
  if (clue.size() < 2) return from;
  const size_t found = find_clue(rest, clue);
  if (found == rest.npos) return text.size();
  return from + (rest.substr(0, found).rfind('\n') + 1);
}

std::optional<Pattern::Match> Pattern::find(std::string_view text, size_t from) const {
  if (from > text.size()) return std::nullopt;
  if (text.data() == nullptr) text = "";
  thread_local std::vector<re2::StringPiece> pieces;
  const std::map<int, std::string>& groups = compiled_->expression.CapturingGroupNames();
  const int wanted = groups.empty() ? 1 : groups.rbegin()->first + 1;
  pieces.resize(static_cast<size_t>(wanted));
  from = skip_ahead(text, from);
  if (!compiled_->expression.Match(text, from, text.size(), RE2::UNANCHORED, pieces.data(), wanted))
    return std::nullopt;
  const auto begin = static_cast<size_t>(pieces[0].data() - text.data());
  Match match{begin, begin + pieces[0].size()};
  for (const auto& [index, name] : groups) {
    const re2::StringPiece& piece = pieces[static_cast<size_t>(index)];
    if (piece.data() != nullptr) match.groups.emplace_back(name, std::string_view(piece.data(), piece.size()));
  }
  return match;
}

std::optional<Pattern::Match> Pattern::next(std::string_view text, const Match& previous) const {
  return find(text, std::max(previous.end, previous.begin + 1));
}

bool Pattern::occurs_in(std::string_view text) const { return RE2::PartialMatch(text, compiled_->expression); }

std::string Pattern::replace_all(std::string text, const std::string& replacement) const {
  RE2::GlobalReplace(&text, compiled_->expression, replacement);
  return text;
}

Strings Pattern::names() const {
  Strings result;
  for (const auto& [index, name] : compiled_->expression.CapturingGroupNames()) add_once(result, name);
  return result;
}

std::string Pattern::quote(std::string_view text) { return RE2::QuoteMeta(text); }

}  // namespace furlong
