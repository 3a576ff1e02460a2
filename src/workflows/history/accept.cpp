#include "workflows/history/accept.hpp"

#include "workflows/history/files/records.hpp"

namespace furlong {
namespace {

Commit known_commit(const OpenHistory& open, const std::string& ref) {
  Commit commit = open.commit_named(ref);
  if (commit.date_ms == 0 && commit.hash.size() < shortest_hash)
    fail("git knows no commit '{}'; check its spelling, or give at least 7 digits of its hash", ref);
  return commit;
}

/// Where the change that came with a commit begins: at its parent. If a change has been placed as closely as it can be,
/// the commit that ends its range names it too, unless a narrower one ends there.
std::optional<Commit> start_of_change(const OpenHistory& open, const HistoryView& view, const Commit& commit) {
  Commit parent = commit.tree.empty() ? Commit{} : open.commit_named(commit.hash + '^');
  const auto lateness = [&](const Commit& each) { return std::pair(open.line.position_of(each), each.date_ms); };
  const Commit* latest = nullptr;
  for (const Trend& trend : view.trends) {
    for (const Finding& each : trend.findings) {
      if (each.state == Finding::State::dismissed || !open.line.are_same(*each.place.until, commit)) continue;
      if (open.line.are_same(*each.place.since, parent)) return parent;
      const bool can_be_narrowed =
          each.proof == nullptr ? !trend.points[each.index].point->anchor.hash.empty() : !each.proof->is_finished;
      if (!can_be_narrowed && (latest == nullptr || lateness(*each.place.since) > lateness(*latest)))
        latest = each.place.since;
    }
  }
  if (latest != nullptr) return *latest;
  return parent.tree.empty() ? std::nullopt : std::optional(parent);
}

/// The range of an unsettled change that the commit may have had a part in. Empty if there is none.
std::string range_around(const HistoryView& view, const Commit& commit) {
  const std::optional<size_t> position = view.line->position_of(commit);
  for (const HistoryItem& item : view.items()) {
    const auto [trend, finding] = item.findings.front();
    if ((item.is_open || item.blocks) && view.line->position_of(*finding->place.since) < position &&
        position <= view.line->position_of(*finding->place.until))
      return view.range_of(*trend, *finding);
  }
  return {};
}

bool is_changed_by(const Finding& finding, const HistoryAcceptance& acceptance) {
  return acceptance.is_undone ? finding.acceptance != nullptr : finding.state != Finding::State::dismissed;
}

/// The place that is listed under this name, which git need not know, or else all places within the range.
std::vector<CommitRange> places_in(const OpenHistory& open, const HistoryView& view, const std::string& range,
                                   const HistoryAcceptance& acceptance) {
  std::vector<const Finding*> all;
  const Finding* listed = nullptr;
  for (const Trend& trend : view.trends) {
    for (const Finding& each : trend.findings) {
      if (!is_changed_by(each, acceptance)) continue;
      all.push_back(&each);
      if ((listed == nullptr || each.blocks) && view.range_of(trend, each) == range) listed = &each;
    }
  }
  if (listed != nullptr) return {listed->place};
  const size_t dots = range.find("..");
  const Commit since = known_commit(open, range.substr(0, dots));
  const Commit until = known_commit(open, range.substr(dots + 2));
  const CommitLine& line = open.line;
  for (const Finding* each : all) {
    if (line.are_same(*each->place.since, since) && line.are_same(*each->place.until, until)) return {each->place};
  }
  std::erase_if(all, [&](const Finding* each) {
    return !line.position_of(since) || line.position_of(*each->place.since) < line.position_of(since) ||
           line.position_of(*each->place.until).value_or(SIZE_MAX) > line.position_of(until) ||
           (!acceptance.is_undone && !each->is_worse);
  });
  return mapped(all, &Finding::place);
}

}  // namespace

void accept_changes(OpenHistory& open, const std::string& place, HistoryAcceptance acceptance, Progress& progress) {
  const HistoryView view = open.view(Selection(acceptance.only, acceptance.except));
  const bool is_range = !place.starts_with(':') && has_text(place, "..");
  std::vector<HistoryAcceptance> acceptances;
  if (is_range) {
    for (const CommitRange& range : places_in(open, view, place, acceptance)) {
      acceptance.commit = *range.until;
      acceptance.since = *range.since;
      acceptances.push_back(acceptance);
    }
  } else {
    acceptance.commit = known_commit(open, place);
    if (!acceptance.is_undone) acceptance.since = start_of_change(open, view, acceptance.commit);
    acceptances.push_back(acceptance);
  }

  size_t changed = 0;
  for (const Trend& trend : view.trends) {
    changed += std::ranges::count_if(trend.findings, [&](const Finding& finding) {
      const auto names_it = [&](const HistoryAcceptance& each) { return is_named_by(finding, each, open.line); };
      return is_changed_by(finding, acceptance) && std::ranges::any_of(acceptances, names_it);
    });
  }
  if (changed == 0 && (acceptance.is_undone || acceptance.commit.tree.empty())) {
    fail("no selected {} came with {}; 'furlong history show' lists the commits and ranges",
         acceptance.is_undone ? "acceptance" : "step", place);
  }
  open.store->add(mapped(acceptances, [](const HistoryAcceptance& each) { return to_record(each); }));
  if (changed == 0) {
    const std::string range = range_around(view, acceptance.commit);
    progress.warn("no step is known at that commit yet; the acceptance holds for any that is proven there" +
                  (range.empty() ? "" : fmt::format(". To accept all that changed in {0}, name that range", range)));
  }
  const std::string where = acceptance.commit.hash.empty() || is_range ? place : short_hash(acceptance.commit.hash);
  progress.note(fmt::format("{} {} at {}", acceptance.is_undone ? "no longer accepted:" : "accepted",
                            counted(changed, "change"), where));
}

}  // namespace furlong
