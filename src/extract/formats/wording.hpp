#pragma once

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
    std::vector<LineWords> above;            ///< The nearest first, and no messages.
    std::optional<Strings> closing_lines{};  ///< Those that follow each repeat, as the second one has shown.
  };
  [[nodiscard]] Words words() const;
  [[nodiscard]] bool has_other_setting(const Wording& later) const;

  // A log may have a million tests, of which few are repeated. So these are small, and `words_` is worked out late.
  std::string text_;              ///< The lines since the match before it, and its own with a NUL for each group.
  std::string whole_numbers_;     ///< The groups that may be settings, each as a line "name=value".
  std::shared_ptr<Words> words_;  ///< With the latest repeat's numbers.
  size_t line_start_ = 0;
  bool shares_line_ = false;
  bool is_above_cut_ = false;
};

}  // namespace furlong
