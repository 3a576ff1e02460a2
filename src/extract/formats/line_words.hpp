// What the words and numbers of one line say about the test that it belongs to.
#pragma once

#include <cstdint>

#include "base/text.hpp"

namespace furlong {

/// A line without its signs, dates, times and rates, which may all differ between repeats.
class LineWords {
 public:
  /// A label stands before a match's first value, and other measurements mostly follow that.
  enum class Part : std::uint8_t { label, after_value, other_line };

  LineWords() = default;
  LineWords(std::string_view text, Part part) { add(text, part); }
  void add(std::string_view text, Part part);

  [[nodiscard]] const std::string& words() const { return words_; }
  /// Whether the later line has a greater number where its words say that the repeats are counted.
  [[nodiscard]] bool counts_on_in(const LineWords& later) const;
  /// Whether it is numbered one further, as by "2:" or "[2/5]".
  [[nodiscard]] bool is_numbered_before(const LineWords& later) const;
  /// Where the repeats are counted, a number that names no setting is taken for a measurement.
  [[nodiscard]] bool is_repeated_by(const LineWords& later, bool are_counted) const;

 private:
  struct Number {
    enum class Kind : std::uint8_t { counter, position, setting, open };
    Kind kind = Kind::open;
    std::string text;
    double value = 0;
    bool may_drift = false;
  };
  /// Takes the number at `at` and its unit, and gives their end.
  size_t add_number(std::string_view text, size_t at, std::string_view word_before, Part part);
  template <typename Test>
  [[nodiscard]] bool any_pair(const LineWords& later, Test test) const;

  std::string words_;
  std::vector<Number> numbers_;
};

/// Whether a whole number of this name only counts the repeats, or tells their time.
bool names_a_counter(std::string_view name);
/// Whether a whole number of this name is a setting of the benchmark, such as `threads`.
bool names_a_setting(std::string_view name);

}  // namespace furlong
