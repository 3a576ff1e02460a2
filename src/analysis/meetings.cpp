#include "analysis/meetings.hpp"

namespace furlong {
namespace {

struct JoinedRows {
  std::vector<size_t> of_values;
  size_t count = 0;
};

/// Absent if a rival would have two values in one row.
std::optional<JoinedRows> rows_without(std::span<const RivalValue> values, const Strings& keys) {
  std::unordered_map<std::string, size_t> numbers;
  std::set<std::pair<size_t, size_t>> taken;
  JoinedRows rows;
  size_t number = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i == 0 || values[i].row != values[i - 1].row)
      number = numbers.try_emplace(values[i].keys_of_row().without(keys).identity(), numbers.size()).first->second;
    if (!taken.emplace(number, values[i].rival).second) return std::nullopt;
    rows.of_values.push_back(number);
  }
  rows.count = numbers.size();
  return rows;
}

/// Those of the rows that can differ between rivals.
Strings names_of_keys(std::span<const RivalValue> values) {
  Strings names;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i > 0 && values[i].row == values[i - 1].row) continue;
    for (const auto& [name, value] : values[i].keys_of_row()) {
      if (name != benchmark_key && name != metric_key) add_once(names, name);
    }
  }
  return names;
}

}  // namespace

Parting find_parting(std::span<const RivalValue> values) {
  std::set<size_t> rivals;
  size_t rows = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    rivals.insert(values[i].rival);
    rows += i == 0 || values[i].row != values[i - 1].row ? 1 : 0;
  }
  if (values.size() == rows * rivals.size()) return {};
  const Strings names = names_of_keys(values);
  // Leaving out one key may join nothing until another has gone too, so each step takes the key that joins most.
  Strings dropped;
  std::optional<JoinedRows> joined;
  while (true) {
    std::optional<std::pair<std::string, JoinedRows>> best;
    for (const std::string& name : names) {
      Strings more = dropped;
      add_once(more, name);
      std::optional<JoinedRows> without = more == dropped ? std::nullopt : rows_without(values, more);
      if (without && (!best || without->count <= best->second.count)) best = {name, std::move(*without)};
    }
    if (!best) break;
    dropped.push_back(best->first);
    joined = std::move(best->second);
  }
  if (!joined || joined->count == rows) return {};
  std::vector<std::optional<Keys>> firsts(joined->count);
  Strings differing;
  for (size_t i = 0; i < values.size(); ++i) {
    const Keys keys = values[i].keys_of_row();
    std::optional<Keys>& first = firsts[joined->of_values[i]];
    if (!first) first = keys;
    for (const std::string& name : dropped) {
      if (keys.only({name}) != first->only({name})) add_once(differing, name);
    }
  }
  return {filtered(names, [&](const std::string& name) { return contains(differing, name); }),
          std::move(joined->of_values)};
}

Strings keys_never_shared(std::span<const RivalValue> values, size_t one, size_t other) {
  return filtered(names_of_keys(values), [&](const std::string& name) {
    std::set<std::string> own;
    for (const RivalValue& value : values) {
      if (value.rival == one) own.insert(value.sample->keys().get(name));
    }
    return std::ranges::none_of(values, [&](const RivalValue& value) {
      return value.rival == other && own.contains(value.sample->keys().get(name));
    });
  });
}

}  // namespace furlong
