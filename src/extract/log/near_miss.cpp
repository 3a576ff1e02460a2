#include "extract/log/near_miss.hpp"

#include <span>

#include "base/unicode.hpp"
#include "extract/log/log_search.hpp"
#include "extract/log/pattern_pieces.hpp"

namespace furlong {
namespace {

/// Less than two certain characters are found in any log.
constexpr int least_nearness = 4;
constexpr size_t shown_width = 40;

/// The start of a text, for a message.
std::string start_of(std::string_view text) {
  static const Pattern start(fmt::format("\\A.{{0,{}}}", shown_width));
  const size_t size = start.find(text).value_or(Pattern::Match{}).end;
  return fmt::format("'{}{}'", text.substr(0, size), size < text.size() ? "…" : "");
}

/// Looks for the longest start and the longest end of a pattern in a stretch of a log.
class MissFinder {
 public:
  /// The stretch runs from the spot to `end`.
  MissFinder(std::string_view setting, const Pattern& pattern, const Spot& spot, size_t end)
      : setting_(setting),
        source_(pattern.source()),
        spot_(spot),
        text_(spot.text.substr(spot.offset, end - spot.offset)) {}

  [[nodiscard]] NearMiss nearest(const std::vector<PatternPieces>& alternatives) const {
    NearMiss best{fmt::format("no line comes near the pattern of '{}'", setting_)};
    for (const PatternPieces& pieces : alternatives) {
      try {
        for (const NearMiss& miss : {longest_start(pieces), longest_end(pieces)}) {
          if (miss.nearness >= least_nearness && miss.nearness > best.nearness) best = miss;
        }
      } catch (const Error&) {
        continue;  // a piece that cannot stand alone, such as a \Q without its \E
      }
    }
    return best;
  }

 private:
  using Pieces = std::span<const PatternPiece>;

  [[nodiscard]] Pattern joined(Pieces pieces) const {
    std::string source;
    for (const PatternPiece& piece : pieces) {
      source += fmt::format("(?:{}{})", piece.flags, source_.substr(piece.begin, piece.end - piece.begin));
    }
    return Pattern(source);
  }

  static int weight_of(Pieces pieces) {
    int weight = 0;
    for (const PatternPiece& piece : pieces) weight += piece.weight;
    return weight;
  }

  /// The greatest count below `limit` for which the pieces that `part` gives occur.
  template <typename Part>
  [[nodiscard]] size_t most_that_occur(size_t limit, const Part& part) const {
    size_t low = 0;
    for (size_t high = limit; high - low > 1;) {
      const size_t middle = low + (high - low) / 2;
      if (joined(part(middle)).occurs_in(text_)) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  [[nodiscard]] std::string line_at(size_t offset) const {
    const Spot spot{spot_.text, spot_.offset + offset, spot_.first_line};
    return fmt::format("line {}: {}", spot.line_number(), spot.line());
  }

  [[nodiscard]] NearMiss longest_start(Pieces pieces) const {
    const size_t count = most_that_occur(pieces.size(), [&](size_t n) { return pieces.first(n); });
    const std::optional<Pattern::Match> match = joined(pieces.first(count)).find(text_);
    if (count == 0 || !match) return {};
    const std::string_view matched = source_.substr(0, pieces[count].begin);
    const std::string_view rest = text_.substr(match->end, text_.find('\n', match->end) - match->end);
    return {fmt::format("'{}' matches only as far as '{}', and then wants {} but finds {}, on {}", setting_,
                        shorten(matched, 2 * shown_width), start_of(source_.substr(matched.size())),
                        rest.empty() ? "the end of the line" : start_of(redacted(rest)), line_at(match->end)),
            weight_of(pieces.first(count))};
  }

  /// For a line that starts otherwise, as with a timestamp or a renamed label.
  [[nodiscard]] NearMiss longest_end(Pieces pieces) const {
    const size_t count = most_that_occur(pieces.size(), [&](size_t n) { return pieces.last(n); });
    const std::optional<Pattern::Match> match = joined(pieces.last(count)).find(text_);
    if (count == 0 || !match) return {};
    const size_t cut = pieces[pieces.size() - count - 1].end;
    std::string_view before = text_.substr(0, match->begin);
    before.remove_prefix(before.rfind('\n') + 1);
    return {fmt::format("'{}' matches only from {} on, and before that wants '{}' but finds {}, on {}", setting_,
                        start_of(source_.substr(cut)), shorten(source_.substr(0, cut), 2 * shown_width),
                        before.empty() ? "the start of the line" : "'" + shorten(redacted(before), shown_width) + "'",
                        line_at(match->begin)),
            weight_of(pieces.last(count))};
  }

  std::string_view setting_;
  std::string_view source_;
  Spot spot_;
  std::string_view text_;
};

/// Nothing if `inner` occurs in a match of `outer`.
std::optional<NearMiss> near_miss_within(const Pattern& outer, const Pattern& inner, const Log& log) {
  constexpr size_t most_tried = 20;
  const std::vector<PatternPieces> alternatives = split_pattern(inner.source());
  std::optional<NearMiss> best;
  size_t tried = 0;
  bool occurs = false;
  log.for_each_block([&](const Log::Block& block) {
    for (auto match = outer.find(block.text); match && !occurs; match = outer.next(block.text, *match)) {
      occurs = inner.occurs_in(block.text.substr(match->begin, match->end - match->begin));
      if (occurs || ++tried > most_tried) continue;
      const Spot spot{block.text, match->begin, block.first_line};
      NearMiss miss = MissFinder("regex", inner, spot, match->end).nearest(alternatives);
      if (miss.nearness == 0) {
        miss.text = fmt::format("'regex' finds nothing in what 'within' matches, from line {}: {}", spot.line_number(),
                                spot.line());
      }
      miss.nearness += least_nearness;
      if (!best || miss.nearness > best->nearness) best = std::move(miss);
    }
    return !occurs;
  });
  return occurs ? std::nullopt : best;
}

}  // namespace

std::optional<NearMiss> near_miss(std::string_view setting, const Pattern& pattern, const Log& log) {
  if (line_that_matches(pattern, {&log})) return std::nullopt;
  const std::vector<PatternPieces> alternatives = split_pattern(pattern.source());
  if (const std::optional<std::string> line = line_that_matches(Pattern("(?i)" + pattern.source()), {&log})) {
    return NearMiss{
        fmt::format("'{}' matches only in another letter case, which a leading (?i) allows: {}", setting, *line),
        2 * static_cast<int>(pattern.source().size())};
  }
  // The search takes many passes, so it keeps to the first block of a long log.
  std::optional<NearMiss> miss;
  log.for_each_block([&](const Log::Block& block) {
    miss = MissFinder(setting, pattern, {block.text, 0, block.first_line}, block.text.size()).nearest(alternatives);
    return false;
  });
  return miss;
}

std::optional<NearMiss> near_miss_of_rows(const Reader& reader, const Log& log) {
  if (reader.header) return near_miss("header", *reader.header, log);
  if (!reader.regex) return std::nullopt;
  if (!reader.within) return near_miss("regex", *reader.regex, log);
  const std::optional<NearMiss> outer = near_miss("within", *reader.within, log);
  return outer ? outer : near_miss_within(*reader.within, *reader.regex, log);
}

}  // namespace furlong
