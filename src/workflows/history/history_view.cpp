#include "workflows/history/history_view.hpp"

#include "revisions/git.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

std::string item_title(const HistoryView& view, const Trend& trend, const Finding& finding) {
  if (finding.is_proven() && finding.proof->commits == 1) {
    const Commit& culprit = view.line->present(*finding.place.until);
    return short_hash(culprit.hash) + ' ' + culprit.subject + (finding.is_rebased ? " (detached)" : "");
  }
  const auto [since, until] = view.names_of_place(trend, finding);
  if (finding.is_proven())
    return fmt::format("{} the {} commits {}..{}", finding.is_creep ? "Creep over" : "Within", finding.proof->commits,
                       since, until);
  return finding.is_creep ? fmt::format("Drift from {} to {}", since, until)
                          : fmt::format("Between {} and {}", since, until);
}

int urgency(const HistoryItem& item) {
  if (item.is_open) return 0;
  if (item.blocks) return 1;
  if (item.state <= Finding::State::unproven) return item.findings.front().second->is_worse ? 2 : 3;
  return item.state == Finding::State::dismissed ? 5 : 4;
}

std::string_view advice_on(const Finding& first) {
  if (first.is_open_regression())
    return "The first regression stays open until a later point is back at the level before it.";
  if (first.place.since->hash.empty() || first.place.until->hash.empty())
    return "The first suspect has a point without a commit, so it cannot be measured again.";
  if (first.state == Finding::State::suspect) return "To settle the first suspect, run the check with --prove.";
  return "To settle the first suspect, mend what stopped its proof or raise --max-rounds, and run the check with "
         "--prove.";
}

}  // namespace

SeriesNames::SeriesNames(const std::vector<Trend>& trends) {
  if (trends.size() > 1) shared_ = trends.front().name.keys;
  for (const Trend& each : trends) {
    shared_ = shared_.shared_with(each.name.keys);
    has_one_benchmark_ &= each.name.benchmark == trends.front().name.benchmark;
  }
}

std::string SeriesNames::of(const Trend& trend) const {
  const SeriesName& name = trend.name;
  Strings parts{has_one_benchmark_ ? "" : name.benchmark, name.keys.without(shared_.names()).text(),
                name.metric == "value" ? "" : name.metric};
  std::erase(parts, "");
  return parts.empty() ? name.benchmark : join(parts, " ");
}

std::string HistoryView::name_of(const HistoryPoint& point) const {
  if (!point.commit.tag.empty()) return point.commit.tag;
  if (!point.commit.hash.empty()) return short_hash(line->present(point.commit).hash);
  if (point.index) return fmt::format("index {}", *point.index);
  const std::string time = iso_time(point.commit.date_ms);
  return point.was_measured() ? time : time.substr(0, 10);  // `accept` must be able to tell those of one day apart
}

std::pair<std::string, std::string> HistoryView::names_of_place(const Trend& trend, const Finding& finding) const {
  const auto name = [&](const Commit* commit, size_t index) {
    const HistoryPoint& point = *trend.points[index].point;
    return commit == &point.commit || line->are_same(*commit, point.commit) ? name_of(point)
                                                                            : short_hash(line->present(*commit).hash);
  };
  return {name(finding.place.since, finding.before), name(finding.place.until, finding.index)};
}

std::string HistoryView::range_of(const Trend& trend, const Finding& finding) const {
  const auto [since, until] = names_of_place(trend, finding);
  return fmt::format("{}..{}", since, until);
}

std::vector<HistoryItem> HistoryView::items() const {
  std::vector<HistoryItem> all;
  std::map<std::tuple<std::string, Finding::State, bool>, size_t> places;
  for (const Trend& trend : trends) {
    for (const Finding& finding : trend.findings) {
      const std::string where = item_title(*this, trend, finding);
      const size_t place = places.try_emplace({where, finding.state, finding.is_worse}, all.size()).first->second;
      if (place == all.size()) all.push_back({where, finding.state, finding.is_open_regression()});
      all[place].blocks |= finding.blocks;
      all[place].findings.emplace_back(&trend, &finding);
    }
  }
  for (HistoryItem& item : all)
    std::ranges::stable_sort(item.findings, std::greater(),
                             [](const auto& each) { return std::abs(each.second->change); });
  std::ranges::stable_sort(all, {}, [](const HistoryItem& item) {
    const auto [trend, finding] = item.findings.front();
    const double size = item.blocks ? std::abs(finding->change) : 0;
    return std::tuple(urgency(item), -size, trend->attached - finding->index);
  });
  return all;
}

ExitStatus HistoryView::status() const {
  const auto is_blocked = [](const Trend& trend) { return std::ranges::any_of(trend.findings, &Finding::blocks); };
  return exit_status_of({.has_failure = std::ranges::any_of(trends, &Trend::has_open_regression),
                         .is_open = std::ranges::any_of(trends, is_blocked),
                         .remarks = remarks});
}

Paragraph HistoryView::headline() const {
  size_t open = 0;
  size_t blocking = 0;
  size_t others = 0;
  for (const HistoryItem& item : items()) {
    open += item.is_open ? 1 : 0;
    blocking += item.blocks ? 1 : 0;
    others += item.state <= Finding::State::unproven && !item.blocks ? 1 : 0;
  }
  const auto are = [](size_t count, std::string_view noun) {
    return counted(count, noun) + (count == 1 ? " is" : " are");
  };
  Strings sentences;
  if (open > 0) {
    sentences.push_back(are(open, "proven regression") + " open.");
    if (trends.size() > 1) {
      sentences.push_back(fmt::format("{} {} of the {} series.", open == 1 ? "It affects" : "They affect",
                                      std::ranges::count_if(trends, &Trend::has_open_regression), trends.size()));
    }
    if (blocking > 0) sentences.push_back(fmt::format("{} more {} suspected.", blocking, blocking == 1 ? "is" : "are"));
  } else if (blocking > 0) {
    sentences.push_back(fmt::format("Undecided: {} suspected.", are(blocking, "regression")));
  } else if (status() == ExitStatus::undecided) {
    sentences.emplace_back("Undecided: a part of the history cannot be seen.");
  } else {
    sentences.push_back(fmt::format("No proven regression is open in {} series.", trends.size()));
  }
  if (others > 0 && open + blocking == 0)
    sentences.push_back(
        fmt::format("{} {} not block the check.", counted(others, "suspect"), others == 1 ? "does" : "do"));
  const auto undirected = static_cast<size_t>(
      std::ranges::count_if(trends, [](const Trend& trend) { return trend.name.better == Better::neither; }));
  if (undirected > 0)
    sentences.push_back(
        fmt::format("In {} series neither direction is better, so no change there is a regression.", undirected));
  const bool is_clear = blocking + others + undirected == 0 && remarks.empty();
  return {join(sentences, " "), open > 0 ? Tone::bad : (is_clear ? Tone::good : Tone::warning)};
}

std::optional<Bullet> HistoryView::mend() const {
  for (const HistoryItem& item : items()) {
    for (const auto& [trend, finding] : item.findings) {
      if (!finding->blocks && !item.is_open) continue;
      const bool is_of_commit = finding->is_proven() && finding->proof->commits == 1 && !finding->is_rebased;
      const std::string place =
          is_of_commit ? short_hash(line->present(*finding->place.until).hash) : range_of(*trend, *finding);
      return Bullet{fmt::format("{} If that change is wanted, accept it:", advice_on(*finding)),
                    fmt::format("furlong history accept {}{} --reason TEXT", shell_quote(place), store_flags)};
    }
  }
  return std::nullopt;
}

}  // namespace furlong
