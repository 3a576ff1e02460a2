#include "extract/log/pattern.hpp"

#include <re2/re2.h>

namespace furlong {
namespace {

std::shared_ptr<const RE2> compile_pattern(std::string source) {
  static const RE2 short_group(R"((^|[^\\])\(\?<(\w+)>)");  // most engines but RE2 take (?<name>...)
  RE2::GlobalReplace(&source, short_group, R"(\1(?P<\2>)");
  RE2::Options options;
  options.set_log_errors(false);
  return std::make_shared<const RE2>("(?m)" + source, options);
}

}  // namespace

Pattern::Pattern(const std::string& source, const Place& place) : source_(source), compiled_(compile_pattern(source)) {
  if (compiled_->ok()) return;
  const bool unsupported = has_text(source, "(?=") || has_text(source, "(?!") || has_text(source, "(?<=") ||
                           has_text(source, "(?<!") || has_text(source, "\\1");
  fail(place, "bad pattern: {}; {}", furlong::replace_all(compiled_->error(), "(?m)", ""),
       unsupported ? "patterns are RE2's, without look-around and back-references"
                   : "put a backslash before a bracket or symbol that stands for itself");
}

std::optional<Pattern::Match> Pattern::find(std::string_view text, size_t from) const {
  if (from > text.size()) return std::nullopt;
  if (text.data() == nullptr) text = "";
  thread_local std::vector<re2::StringPiece> pieces;
  const std::map<int, std::string>& groups = compiled_->CapturingGroupNames();
  const int wanted = groups.empty() ? 1 : groups.rbegin()->first + 1;
  pieces.resize(static_cast<size_t>(wanted));
  if (!compiled_->Match(text, from, text.size(), RE2::UNANCHORED, pieces.data(), wanted)) return std::nullopt;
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

bool Pattern::occurs_in(std::string_view text) const { return RE2::PartialMatch(text, *compiled_); }

std::string Pattern::replace_all(std::string text, const std::string& replacement) const {
  RE2::GlobalReplace(&text, *compiled_, replacement);
  return text;
}

Strings Pattern::names() const {
  Strings result;
  for (const auto& [index, name] : compiled_->CapturingGroupNames()) add_once(result, name);
  return result;
}

std::string Pattern::quote(std::string_view text) { return RE2::QuoteMeta(text); }

}  // namespace furlong
