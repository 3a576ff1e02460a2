// What every part uses beside the standard library.

#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <vector>

namespace furlong {

/// The base of a class that others point to, or that cleans up after itself.
struct Immovable {
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
};

struct Interface : Immovable {
  virtual ~Interface() = default;
};

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

/// Appends the value unless it is there already.
template <typename T, typename Value>
void add_once(std::vector<T>& list, const Value& value) {
  if (!contains(list, value)) list.emplace_back(value);
}

/// The list of what a function or a member gives for each element.
template <typename Range, typename Function>
auto mapped(Range&& range, Function function) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Function&, std::ranges::range_reference_t<Range>>>> list;
  if constexpr (std::ranges::sized_range<Range>) list.reserve(std::ranges::size(range));
  for (auto&& element : range) list.push_back(std::invoke(function, element));
  return list;
}

template <typename Range>
auto listed(Range&& range) {
  return mapped(range, std::identity());
}

}  // namespace furlong
