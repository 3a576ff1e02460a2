#include "workflows/history/trend.hpp"

#include <unordered_set>

namespace furlong {
namespace {

/// A commit's level holds for any other with its tree.
const std::string& content_of(const Commit& commit) { return commit.tree.empty() ? commit.hash : commit.tree; }

/// The points must be in the order in which they were measured. An anchor's level is that of its own point with the
/// most rounds, from before it served; without one, it is its value when it first did.
void chain_levels(Trend& trend) {
  struct Known {
    double level;
    int rounds;
  };
  constexpr int settled = INT32_MAX;
  if (std::ranges::none_of(trend.points, [](const TrendPoint& each) { return each.stored->ratio.has_value(); })) return;
  std::unordered_map<std::string, Known> levels;
  for (TrendPoint& each : trend.points) {
    if (const std::optional<MeasuredRatio>& ratio = each.stored->ratio) {
      Known& anchor =
          levels.try_emplace(content_of(each.point->anchor), Known{each.value / ratio->value, 0}).first->second;
      anchor.rounds = settled;
      each.level = anchor.level * ratio->value;
    }
    const Known own{each.level, each.stored->ratio ? each.point->rounds : 0};
    Known& known = levels.try_emplace(content_of(each.point->commit), own).first->second;
    if (own.rounds > known.rounds) known = own;
    if (each.point->is_of_its_anchor()) each.level = known.level;
  }
}

/// By the branch, where that has some of their commits and each point has one. Otherwise by index or date.
void put_in_order(Trend& trend) {
  std::vector<TrendPoint>& points = trend.points;
  const auto is_on_line = [](const TrendPoint& each) { return each.position.has_value(); };
  const bool follows_line =
      std::ranges::any_of(points, is_on_line) &&
      std::ranges::none_of(points, [](const TrendPoint& each) { return each.point->commit.hash.empty(); });
  const auto place = [&](const TrendPoint& each) {
    const uint32_t position = follows_line ? each.position.value_or(UINT32_MAX) : 0;
    return std::tuple(position, each.point->index, each.point->commit.date_ms, each.point->measured_ms);
  };
  std::ranges::stable_sort(points, {}, place);
  // Two imports that overlap bring the same reading in two files.
  const auto twice = std::ranges::unique(points, [&](const TrendPoint& a, const TrendPoint& b) {
    return a.point != b.point && a.value == b.value && a.point->commit.hash == b.point->commit.hash &&
           place(a) == place(b);
  });
  points.erase(twice.begin(), twice.end());
  trend.attached = follows_line ? std::ranges::count_if(points, is_on_line) : points.size();
}

/// A series that changed its unit stays one, if the units can be converted.
class TrendList {
 public:
  struct Target {
    size_t trend;
    double factor;
  };

  TrendList(const History& history, const Selection& selection)
      : history_(history), selection_(selection), targets_(history.series.size()) {}

  /// Absent if the series is not selected.
  std::optional<Target> target_of(uint32_t series) {
    if (seen_.insert(series).second && selection_.keeps(history_.series[series].all_keys()))
      targets_[series] = add(history_.series[series]);
    return targets_[series];
  }

  std::vector<Trend> trends;

 private:
  /// The latest settings hold.
  Target add(const SeriesName& name) {
    std::vector<size_t>& namesakes = by_identity_[name.identity()];
    for (const size_t at : namesakes) {
      SeriesName& known = trends[at].name;
      const std::optional<double> factor = known.unit == name.unit ? 1 : convert(1, name.unit, known.unit);
      if (!factor) continue;
      std::tie(known.better, known.threshold) = std::pair(name.better, name.threshold);
      return {at, *factor};
    }
    namesakes.push_back(trends.size());
    trends.push_back({name});
    return {namesakes.back(), 1};
  }

  const History& history_;
  const Selection& selection_;
  std::vector<std::optional<Target>> targets_;
  std::unordered_set<uint32_t> seen_;
  std::unordered_map<std::string, std::vector<size_t>> by_identity_;
};

}  // namespace

std::string Trend::label() const {
  const std::string series = cell_label(name.benchmark, name.keys);
  return name.metric == "value" ? series : series + ' ' + name.metric;
}

std::vector<Trend> trends_of(const History& history, const CommitLine& line, const Selection& selection) {
  TrendList list(history, selection);
  for (const HistoryPoint& point : history.points) {
    const std::optional<uint32_t> position = line.position_of(point.commit);
    for (const HistoryValue& stored : point.values) {
      const std::optional<TrendList::Target> target = list.target_of(stored.series);
      if (target)
        list.trends[target->trend].points.push_back(
            {&point, &stored, stored.value * target->factor, stored.value * target->factor, position});
    }
  }
  std::unordered_map<std::string, std::vector<const Proof*>> proofs;
  for (const Proof& proof : history.proofs) proofs[history.series[proof.series].identity()].push_back(&proof);
  for (Trend& trend : list.trends) {
    chain_levels(trend);
    put_in_order(trend);
    find_changes(trend, proofs[trend.name.identity()], history.acceptances, line);
  }
  std::ranges::stable_sort(list.trends,
                           [](const Trend& a, const Trend& b) { return natural_less(a.label(), b.label()); });
  return std::move(list.trends);
}

}  // namespace furlong
