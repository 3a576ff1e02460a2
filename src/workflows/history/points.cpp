#include "workflows/history/points.hpp"

#include "base/hash.hpp"
#include "workflows/history/files/records.hpp"
#include "workflows/history/followed.hpp"

namespace furlong {
namespace {

/// Every later level rests on the link between two anchors.
constexpr int rounds_of_a_link = 3;

/// The last, the first, and then always the middles of the gaps, so that a rough picture comes soon.
std::vector<size_t> coarse_to_fine(size_t count) {
  if (count < 2) return std::vector<size_t>(count);
  std::vector<size_t> order{count - 1, 0};
  for (std::deque<std::pair<size_t, size_t>> gaps{{0, count - 1}}; !gaps.empty(); gaps.pop_front()) {
    const auto [first, last] = gaps.front();
    if (last - first < 2) continue;
    order.push_back((first + last) / 2);
    gaps.insert(gaps.end(), {{order.back(), last}, {first, order.back()}});
  }
  return order;
}

}  // namespace

PointRecorder::PointRecorder(HistoryJob& job, const History& history, int rounds)
    : job_(job), rounds_(rounds), scope_(job.text.name + (job.testbed.empty() ? "" : " on " + job.testbed)) {
  for (const HistoryPoint& point : history.points) {
    if (point.scope != scope_) continue;
    if (!point.next_anchor.hash.empty()) anchor_ = point.next_anchor;
    recorded_.push_back(point.commit);
    recorded_hashes_.insert(job_.line.present(point.commit).hash);
  }
}

PointRecorder::Measured PointRecorder::measure(const Commit& commit, const Commit& anchor, int rounds) {
  const bool is_alone = anchor.hash == commit.hash;
  job_.progress.note(
      is_alone ? "measuring " + short_hash(commit.hash)
               : fmt::format("measuring {} beside the anchor {}", short_hash(commit.hash), short_hash(anchor.hash)));
  Overrides overrides = job_.overrides;
  overrides.settings.set("rounds", Node::of_text(std::to_string(rounds)));
  overrides.revisions = {commit_value(commit.hash, job_.build_args)};
  if (!is_alone) overrides.revisions.insert(overrides.revisions.begin(), commit_value(anchor.hash, job_.build_args));
  Campaign campaign = make_campaign(job_.text, overrides, {});
  campaign.budget.reset();  // a point is whole or not there
  campaign.stop_after.reset();
  for (Benchmark& benchmark : campaign.benchmarks) benchmark.policy.warmup = std::max(benchmark.policy.warmup, 1);

  const TemporaryFolder scratch;
  StoreWriter store(job_.results.value_or(scratch.path() / "results"));
  Plan plan(std::move(campaign), job_.selection, store.folder(), job_.selection.keys());
  RunOptions options = job_.options;
  options.repeats.fresh = true;
  const CommitComparison comparison(plan, store, options, job_.progress);
  if (const std::string objection = comparison.gate.objection(); !objection.empty())
    fail("nothing was recorded. {}", objection);
  const Analysis& analysis = comparison.analysis;

  Measured measured{{.commit = commit,
                     .measured_ms = now_ms(),
                     .scope = scope_,
                     .anchor = anchor,
                     .rounds = rounds,
                     .definition = digest(to_json(job_.text.root))}};
  const auto is_own = [&](const CellSummary& cell) { return cell.axes.get(revision_axis) == short_hash(commit.hash); };
  for (const CellSummary& cell : analysis.cells()) {
    measured.anchor_works |= is_alone || (!is_own(cell) && cell.shown > 0);
    if (!is_own(cell)) continue;
    if (!cell.runs.empty()) measured.point.machine = machine_of(analysis.results(), cell.runs.back());
    if (!cell.failures().empty()) measured.failures.push_back(last_failure_text(cell));
  }
  // An older commit may well lack a test that the anchor has.
  const bool is_older = job_.line.position_of(commit).value_or(SIZE_MAX) < job_.line.position_of(anchor);
  if (const std::string lacking = comparison.gate.what_checkouts_lack(); !lacking.empty() && !measured.failures.empty())
    measured.failures.push_back(lacking);
  for (const GateFailure& failure : comparison.gate.failures) {
    if (!is_own(*failure.cell) || !failure.cell->failures().empty()) continue;
    const std::string text = failure_text(*failure.cell, failure.status, failure.evidence);
    if (failure.status != missing_status && failure.status != beyond_limit) measured.failures.push_back(text);
    if (failure.status == missing_status && !is_older) measured.vanished.push_back(text);
  }
  SeriesList list(series_);
  for (const Sample& sample : analysis.samples()) {
    if (!is_own(*sample.cell) || !is_followed(sample, plan.selection())) continue;
    HistoryValue& entry = measured.point.values.emplace_back(
        HistoryValue{list.place_of(series_of(sample, job_.testbed)), sample.value.value_or(0)});
    measured.anchor_lacks_some |= !is_alone && sample.change == nullptr;
    const Judgement judgement = sample.change != nullptr ? sample.change->judgement : Judgement{};
    if (!judgement.ratio) continue;
    entry.anchor_value = sample.change->baseline->value.value_or(0);
    entry.ratio = {*judgement.ratio, judgement.low, judgement.high};
  }
  return measured;
}

PointRecorder::Measured PointRecorder::measure_beside_any_anchor(const Commit& commit, int rounds) {
  constexpr size_t most_successors = 3;
  std::vector<Commit> anchors;
  if (anchor_) anchors.push_back(*anchor_);
  for (auto earlier = recorded_.rbegin(); earlier != recorded_.rend() && anchors.size() <= most_successors; ++earlier) {
    if (std::ranges::count(anchors, earlier->tree, &Commit::tree) == 0 && job_.line.position_of(*earlier))
      anchors.push_back(*earlier);
  }
  for (const Commit& stored : anchors) {
    const Commit& anchor = job_.line.present(stored);
    if (!job_.repository.git().find_commit(anchor.hash)) {
      if (job_.repository.git().is_shallow())
        static_cast<void>(job_.repository.commit_of(anchor.hash, Place::named("the anchor")));
      job_.progress.warn(
          fmt::format("{} is no longer in the repository, so it cannot be the anchor", short_hash(anchor.hash)));
      continue;
    }
    Measured measured = measure(commit, anchor, rounds);
    if (&stored != &anchors.front()) measured.point.next_anchor = anchor;
    if (measured.anchor_works || measured.point.values.empty()) return measured;
    job_.progress.warn(fmt::format("{} no longer builds or runs, so it cannot be the anchor", short_hash(anchor.hash)));
  }
  if (anchor_) job_.progress.warn("no earlier commit can be measured, so this point is not linked to those before it");
  Measured measured = measure(commit, commit, rounds);
  measured.point.next_anchor = commit;
  return measured;
}

void PointRecorder::add(const HistoryPoint& point) {
  job_.store.add({to_record(point, series_)});
  recorded_.push_back(point.commit);
  recorded_hashes_.insert(job_.line.present(point.commit).hash);
  job_.progress.note(fmt::format("recorded {} of {}", counted(point.values.size(), "value"),
                                 job_.repository.describe(point.commit.hash)));
  if (point.next_anchor.hash.empty()) return;
  anchor_ = point.next_anchor;
  job_.progress.note("the anchor is now " + job_.repository.describe(anchor_->hash));
}

bool PointRecorder::record(const Commit& commit) {
  Measured measured = measure_beside_any_anchor(commit, rounds_);
  if (measured.point.values.empty() && measured.is_whole()) {
    fail("{} gave no judged result, so nothing was recorded; set 'better' under 'metrics', or widen the selection",
         short_hash(commit.hash));
  }
  if (measured.anchor_lacks_some && measured.is_whole()) {
    job_.progress.note("the anchor lacks a result that this commit has, so it moves here");
    measured = measure(commit, measured.point.anchor, rounds_of_a_link * rounds_);
    if (measured.is_whole()) measured.point.next_anchor = commit;
  }
  for (const std::string& failure : measured.failures) job_.progress.warn(failure);
  for (const std::string& missing : measured.vanished) job_.progress.warn(missing);
  if (measured.point.values.empty()) {
    job_.progress.note(fmt::format("{} gave no result, so nothing was recorded", short_hash(commit.hash)));
  } else {
    add(measured.point);
  }
  if (!measured.vanished.empty()) {
    job_.progress.note(
        fmt::format("if those results are gone for good, 'furlong history anchor {}' goes on without them",
                    short_hash(commit.hash)));
  }
  return measured.is_whole();
}

bool PointRecorder::backfill(const std::vector<Commit>& commits) {
  size_t left = 0;
  size_t failed = 0;
  for (const size_t i : coarse_to_fine(commits.size())) {
    if (recorded_hashes_.contains(commits[i].hash)) continue;
    if (job_.budget.is_spent()) {
      ++left;
    } else if (const Measured measured = measure_beside_any_anchor(commits[i], rounds_);
               measured.point.values.empty()) {
      ++failed;
      job_.progress.warn(fmt::format("{} gave no result, and is left out\n{}", short_hash(commits[i].hash),
                                     join(measured.failures, "\n")));
    } else {
      for (const std::string& failure : measured.failures) job_.progress.warn(failure);
      add(measured.point);
    }
  }
  const size_t done = commits.size() - left - failed;
  job_.progress.note(fmt::format("{} of {} have a point{}", done, counted(commits.size(), "commit"),
                                 left > 0 ? "; the budget ran out, and the same command goes on from here" : ""));
  return done > 0 || failed == 0;
}

void PointRecorder::move_anchor(const Commit& commit) {
  Measured measured = measure_beside_any_anchor(commit, rounds_of_a_link * rounds_);
  if (measured.point.values.empty() || !measured.failures.empty()) {
    fail("{} does not work, so the anchor stays where it is\n{}", short_hash(commit.hash),
         join(measured.failures, "\n"));
  }
  measured.point.next_anchor = commit;
  add(measured.point);
}

}  // namespace furlong
