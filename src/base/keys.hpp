#pragma once

#include "base/text.hpp"

namespace furlong {

/// Names with text values. They keep the order in which they were set, which is for display only: equality and
/// identity ignore it. An absent name differs from an empty value.
class Keys {
 public:
  using Entry = std::pair<std::string, std::string>;

  Keys() = default;
  Keys(std::initializer_list<Entry> entries) : entries_(entries) {}

  [[nodiscard]] const std::string* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  [[nodiscard]] std::string get(std::string_view name, std::string_view otherwise = {}) const;
  void set(std::string_view name, std::string value);
  void erase(std::string_view name);

  /// These keys and the others, which win.
  [[nodiscard]] Keys with(const Keys& others) const;
  /// In the order of `names`.
  [[nodiscard]] Keys only(const Strings& names) const;
  [[nodiscard]] Keys without(const Strings& names) const;
  /// Those that have the same value among the others.
  [[nodiscard]] Keys shared_with(const Keys& others) const;
  /// The names whose values differ, where one that is absent counts as empty.
  [[nodiscard]] Strings names_unlike(const Keys& others) const;
  [[nodiscard]] bool includes(const Keys& others) const;

  /// Equal for equal keys and for no others. It is stored, so its form is fixed.
  [[nodiscard]] std::string identity() const;
  /// "model=gemma fa=1"
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Strings names() const;
  [[nodiscard]] Strings values() const;

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] size_t size() const { return entries_.size(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  bool operator==(const Keys& other) const { return size() == other.size() && includes(other); }

 private:
  std::vector<Entry> entries_;
};

/// Keys that every result has, so no axis or output key may take their names.
inline const std::string benchmark_key = "benchmark";
inline const std::string metric_key = "metric";

/// The variables that furlong was started with, and that its children inherit.
Keys& environment();

/// Splits the NAME=VALUE given to a flag.
Keys::Entry split_assignment(std::string_view text, std::string_view flag);

/// Equal for texts that people take for one: it has no letter case, no choice of Unicode form or width, no spaces and
/// no closing full stop.
std::string loose_spelling(const std::string& text);

}  // namespace furlong
