// What every part uses: the most common standard headers, and a few helpers.

#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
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

template <typename T, typename Range>
void append(std::vector<T>& list, const Range& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// The elements that pass the test.
template <typename Range, typename Test>
auto filtered(const Range& range, Test test) {
  std::vector<std::ranges::range_value_t<Range>> list;
  std::ranges::copy_if(range, std::back_inserter(list), test);
  return list;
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

/// Sorts items by an identity, in the order in which each first comes.
template <typename Item>
class Sets {
 public:
  void add(const std::string& identity, Item item) {
    const size_t place = places_.try_emplace(identity, all.size()).first->second;
    if (place == all.size()) all.emplace_back();
    all[place].push_back(std::move(item));
  }

  std::vector<std::vector<Item>> all;

 private:
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace furlong
