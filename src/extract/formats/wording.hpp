#pragma once

#include "base/keys.hpp"
#include "extract/formats/line_words.hpp"
#include "extract/log/pattern.hpp"

namespace furlong {

/// The text around a match. True repeats differ there only in counters, times and measured numbers.
class Wording {
 public:
  /// `from` is where the match before this one ended.
  Wording(std::string_view text, const Pattern::Match& match, size_t from);

  /// Whether a later match is of the same test as this one and those that were followed since. `rest` is the log
  /// after that match.
  bool is_followed_by(const Wording& later, std::string_view rest);

 private:
  struct Words {
    std::string label;
    LineWords line;
    std::vector<LineWords> above;  ///< The nearest first, and no messages.
  };
  [[nodiscard]] Words words() const;

  Strings pieces_;      ///< Its line, cut where the groups are.
  std::string above_;   ///< The lines since the match before it.
  Keys whole_numbers_;  ///< Among these may be a setting that the reader does not list under `keys`.
  bool shares_line_ = false;
  bool is_above_cut_ = false;
  std::optional<Words> words_;  ///< With the latest repeat's numbers. Most rows have none, so this is worked out late.
  std::optional<Strings> closing_lines_;  ///< Those that follow each repeat, as the second one has shown.
};

}  // namespace furlong
