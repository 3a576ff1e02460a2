#include "workflows/history/accept.hpp"

#include "workflows/history/files/records.hpp"

namespace furlong {
namespace {

Commit known_commit(const OpenHistory& open, const std::string& ref) {
  constexpr size_t shortest_hash = 7;
  Commit commit = open.commit_named(ref);
  if (commit.date_ms == 0 && commit.hash.size() < shortest_hash)
    fail("git knows no commit '{}'; check its spelling, or give at least 7 digits of its hash", ref);
  return commit;
}

/// Where the change that came with a commit begins: at its parent. If a change has been placed as closely as it can be,
/// the commit that ends its range names it too, unless a narrower one ends there.
std::optional<Commit> start_of_change(const OpenHistory& open, const HistoryView& view, const Commit& commit) {
  const Commit parent = commit.tree.empty() ? Commit{} : open.commit_named(commit.hash + '^');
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

/// Names may be tags or times, and git need not know them.
const Finding* finding_listed_as(const HistoryView& view, const std::string& range) {
  const Finding* found = nullptr;
  for (const Trend& trend : view.trends) {
    for (const Finding& each : trend.findings) {
      if ((found == nullptr || each.blocks) && view.range_of(trend, each) == range) found = &each;
    }
  }
  return found;
}

size_t count_findings(const HistoryView& view, const std::function<bool(const Finding&)>& counts) {
  size_t count = 0;
  for (const Trend& trend : view.trends) count += std::ranges::count_if(trend.findings, counts);
  return count;
}

}  // namespace

void accept_changes(OpenHistory& open, const std::string& place, HistoryAcceptance acceptance, Progress& progress) {
  const size_t dots = place.starts_with(':') ? place.npos : place.find("..");
  const bool is_range = dots != place.npos;
  const HistoryView view = open.view(Selection(acceptance.only, acceptance.except));
  if (const Finding* listed = finding_listed_as(view, place)) {
    acceptance.commit = *listed->place.until;
    acceptance.since = *listed->place.since;
  } else {
    acceptance.commit = known_commit(open, is_range ? place.substr(dots + 2) : place);
    if (is_range) acceptance.since = known_commit(open, place.substr(0, dots));
  }
  if (!is_range && !acceptance.is_undone) acceptance.since = start_of_change(open, view, acceptance.commit);

  const size_t changed = count_findings(view, [&](const Finding& each) {
    return is_named_by(each, acceptance, open.line) &&
           (acceptance.is_undone ? each.acceptance != nullptr : each.state != Finding::State::dismissed);
  });
  if (changed == 0 && (acceptance.is_undone || is_range || acceptance.commit.tree.empty())) {
    fail("no selected {} came with {}; 'furlong history show' lists the commits and ranges",
         acceptance.is_undone ? "acceptance" : "step", place);
  }
  open.store->add({to_record(acceptance)});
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
