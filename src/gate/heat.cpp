// What is said of results that sagged, or were made on a throttled machine.

#include "gate/warnings.hpp"

namespace furlong {
namespace {

std::string value_of(const Sample& sample, const std::string& key) {
  return sample.cell->axes.get(key, key == "host" ? sample.cell->last_shown().context->host : "");
}

/// "backend=rocm and backend=vulkan", if a few values of the key have nearly all marks and at most half the results.
std::string gathering(const std::vector<const Sample*>& samples, size_t marks, const std::string& key) {
  constexpr size_t most_values = 3;
  struct Share {
    size_t marks = 0;
    size_t results = 0;
  };
  std::map<std::string, Share> by_value;
  for (const Sample* sample : samples) {
    Share& share = by_value[value_of(*sample, key)];
    ++share.results;
    share.marks += sample->is_marked() ? 1 : 0;
  }
  std::vector<std::pair<std::string, Share>> shares(by_value.begin(), by_value.end());
  std::ranges::stable_sort(shares, std::greater(), [](const auto& each) { return each.second.marks; });
  Strings names;
  Share taken;
  for (const auto& [value, share] : shares | std::views::take(most_values)) {
    if (share.marks < 2 || value.empty() || 10 * taken.marks >= 9 * marks) break;
    names.push_back(key + '=' + value);
    taken = {taken.marks + share.marks, taken.results + share.results};
  }
  if (10 * taken.marks < 9 * marks || 2 * taken.results > samples.size()) return {};
  return fmt::format(" The marks gather on {} ({} of {}).", join(names, " and "), taken.marks,
                     counted(taken.results, "result"));
}

double share_throttled(const CellSummary& cell) {
  const auto throttled =
      std::ranges::count_if(cell.runs, [](const RunSummary& run) { return run.is_shown && run.is_throttled; });
  return static_cast<double>(throttled) / static_cast<double>(cell.shown);
}

}  // namespace

Remarks throttled_gap(const std::vector<const Comparison*>& comparisons) {
  Strings cells;
  for (const Comparison* each : comparisons) {
    // Shuffled rounds share out the throttling of a machine that is simply hot.
    if (each->baseline->is_throttled &&
        share_throttled(*each->baseline->cell) - share_throttled(*each->variant->cell) >= 0.5)
      add_once(cells, each->baseline->cell->label());
  }
  if (cells.empty()) return {};
  return {{Remark::Kind::throttled,
           fmt::format("The baseline {} was throttled far more often than its variant, which can hide a regression. "
                       "Set a 'cooldown', and run again with --fresh.",
                       join_some(cells, 3)),
           cells}};
}

Remarks remarks_on_heat(const std::vector<const Sample*>& samples, const Strings& variant_keys) {
  const std::vector<const Sample*> marked = filtered(samples, &Sample::is_marked);
  if (marked.empty()) return {};
  Strings causes;
  if (const auto sagged = std::ranges::count_if(marked, [](const Sample* each) { return each->sag < 0; }); sagged > 0) {
    causes.push_back(fmt::format("{} sagged within a run, by up to {:.0f}%", sagged,
                                 -100 * std::ranges::min(marked, {}, &Sample::sag)->sag));
  }
  if (const auto throttled = std::ranges::count(marked, true, &Sample::is_throttled); throttled > 0)
    causes.push_back(fmt::format("{} came from a throttled machine", throttled));
  Strings keys{"host"};
  append(keys, variant_keys);
  append(keys, marked.front()->cell->axes.names());
  std::string gathered;
  for (auto key = keys.begin(); key != keys.end() && gathered.empty(); ++key)
    gathered = gathering(samples, marked.size(), *key);
  const bool are_imported = std::ranges::all_of(marked, [](const Sample* each) { return each->cell->is_imported; });
  return {{Remark::Kind::heat,
           fmt::format("Of {}, {}.{} Nothing wins by a lead that this could explain. {}",
                       counted(samples.size(), "result"), join(causes, ", and "), gathered,
                       are_imported ? "--only mark='*' selects those cells."
                                    : "To measure those cells again, set a 'cooldown' and run with --fresh --only "
                                      "mark='*'.")}};
}

}  // namespace furlong
