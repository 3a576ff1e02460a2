#include "gate/checks.hpp"
#include "gate/earlier_writes.hpp"
#include "provenance/fingerprint.hpp"
#include "provenance/inputs.hpp"

namespace furlong {
namespace {

/// One cell of a revision, by its last usable run.
struct MeasuredSide {
  const Observation* seen;
  Fingerprint fingerprint;
};

bool differ_only_in_revision(const MeasuredSide& a, const MeasuredSide& b) {
  return a.fingerprint.of_settings(true).parts == b.fingerprint.of_settings(true).parts &&
         a.fingerprint.get(Part::program) == b.fingerprint.get(Part::program);
}

bool shows_a_change(const CellSummary& variant) {
  return std::ranges::any_of(
      variant.samples, [](const Sample& each) { return each.change && each.change->paired && is_clear(*each.change); });
}

class RevisionCheck {
 public:
  RevisionCheck(const Store& store, const Differences& differences)
      : store_(store),
        differences_(differences),
        campaign_folder_(campaign_folder(store)),
        uncommitted_(uncommitted_files(store)),
        earlier_(store) {}

  void look_at(const CellSummary& baseline, const CellSummary& variant) {
    const std::optional<MeasuredSide> base = side_of(baseline);
    const std::optional<MeasuredSide> head = side_of(variant);
    is_incremental_ |= head && head->fingerprint.is_of_incremental_build();
    if (!base || !head || base->fingerprint.get(Part::revision) == head->fingerprint.get(Part::revision)) return;
    const std::vector<SharedCopies> copies =
        shared_copies(differences_, earlier_.with_setups_as_inputs(files_of(baseline)),
                      earlier_.with_setups_as_inputs(files_of(variant)), earlier_.runs(), campaign_folder_);
    const bool used_own = base->seen->used_own_revision || head->seen->used_own_revision;
    for (const SharedCopies& each : copies)
      shared_.try_emplace(
          each.text, Remark{used_own ? Remark::Kind::shared_code : Remark::Kind::same_code, each.text, each.files});
    const Strings leftovers = leftovers_in(*base->seen, *head->seen);
    leftovers_.insert(leftovers.begin(), leftovers.end());
    if (copies.empty() && differences_.doubts.empty() && leftovers.empty()) {
      const bool is_observed = head->seen->method == Observation::Method::observed;
      if (used_own || !differ_only_in_revision(*base, *head) || (!is_observed && shows_a_change(variant))) return;
      (is_observed ? same_ : unseen_).push_back(variant.label());
    }
    variants_.push_back(&variant);
  }

  [[nodiscard]] CodeGaps gaps() const {
    Remarks all = stand_ins();
    if (is_incremental_) {
      all.push_back({Remark::Kind::incremental,
                     "The head was built incrementally, so it has only those edits that its build tool noticed."});
    }
    return {all += unused(), variants_};
  }

  /// A rival's program is the same in every revision, and a tie is the truth about it. So that a pair used nothing of
  /// its own counts only if that was seen of all of them.
  [[nodiscard]] Remarks certain_gaps(size_t pairs) const {
    Remarks all = stand_ins();
    return same_.size() == pairs ? all += unused() : all;
  }

 private:
  [[nodiscard]] Remarks stand_ins() const {
    Remarks gaps = remarks_of(Remark::Kind::shared_code, differences_.doubts);
    gaps += listed(std::views::values(shared_));
    if (const Strings names = listed(leftovers_); !names.empty()) {
      gaps.push_back(
          {Remark::Kind::leftover,
           fmt::format("The working tree's uncommitted {} went into the head, whose runs used it, while those of the "
                       "base make their own. Remove it or have git ignore it, or commit it if it is a source.",
                       join_some(names, 3)),
           names});
    }
    return gaps;
  }

  [[nodiscard]] Remarks unused() const {
    const std::string mend = "Name the program by a path relative to the campaign, or below {build}.";
    Remarks gaps;
    if (!same_.empty()) {
      gaps.push_back({Remark::Kind::same_code,
                      fmt::format("Neither {} nor its baseline ran or read anything of its own checkout or build, so "
                                  "the change was not measured. {}",
                                  join_some(same_, 3), mend),
                      same_});
    }
    if (!unseen_.empty()) {
      gaps.push_back({Remark::Kind::same_code,
                      fmt::format("The command of {} names nothing of its own checkout or build, and could not be "
                                  "observed, so both sides may have run the same program. {}",
                                  join_some(unseen_, 3), mend),
                      unseen_});
    }
    return gaps;
  }

  [[nodiscard]] std::optional<MeasuredSide> side_of(const CellSummary& cell) const {
    const auto run = std::ranges::find_if(cell.runs.rbegin(), cell.runs.rend(), [](const RunSummary& each) {
      return each.is_usable && each.context->observation.method != Observation::Method::none;
    });
    if (run == cell.runs.rend() || run->context->commit.empty()) return std::nullopt;
    MeasuredSide side{&run->context->observation, {store_.fingerprint_parts(cell.details().fingerprint)}};
    return side.fingerprint.has(Part::revision) ? std::optional(std::move(side)) : std::nullopt;
  }

  /// What a run by hand has left in the working tree, such as a compiled kernel or a database.
  [[nodiscard]] Strings leftovers_in(const Observation& base, const Observation& head) const {
    if (!base.files || !head.files) return {};
    return filtered(uncommitted_, [&](const std::string& file) {
      const std::string name = PathNames::of_source + '/' + file;
      const auto made = base.files->find(name);
      const auto used = head.files->find(name);
      return made != base.files->end() && made->second.is_written() && used != head.files->end() &&
             (used->second.has_content() || used->second.digest == WatchedFile::inherited);
    });
  }

  const Store& store_;
  const Differences& differences_;
  Path campaign_folder_;
  Strings uncommitted_;
  EarlierWrites earlier_;
  std::set<std::string> leftovers_;
  std::map<std::string, Remark> shared_;  ///< By their texts.
  Strings same_;
  Strings unseen_;
  Cells variants_;
  bool is_incremental_ = false;
};

}  // namespace

WatchedFiles files_of(const CellSummary& cell) {
  WatchedFiles all;
  std::set<const WatchedFiles*> seen{nullptr};
  for (const RunSummary& run : cell.runs) {
    const WatchedFiles* files = run.context->observation.files.get();
    if (!seen.insert(files).second) continue;
    for (const auto& [name, file] : *files) {
      WatchedFile& known = all.try_emplace(name, file).first->second;
      if (!known.is_written() || was_used(known)) known = file;
    }
  }
  return all;
}

std::vector<std::pair<Differences, Cells>> by_campaign_of_revisions(const Store& store, const Cells& cells) {
  std::map<std::string, Cells> by_name;
  for (const CellSummary* cell : cells) {
    if (!cell->definition->axis_of_revisions.empty()) by_name[cell->definition->campaign].push_back(cell);
  }
  return mapped(by_name,
                [&](const auto& each) { return std::pair(differences_of_revisions(store, each.first), each.second); });
}

CodeGaps code_gaps(const Store& store, const Differences& differences, const Cells& cells) {
  RevisionCheck check(store, differences);
  for (const CellSummary* cell : cells) {
    if (cell->baseline != nullptr && !cell->details().fingerprint.empty()) check.look_at(*cell->baseline, *cell);
  }
  return check.gaps();
}

Remarks objections_to_revisions(const Store& store, const Analysis& analysis, const Selection& selection) {
  Cells selected;
  for (const CellSummary& cell : analysis.cells()) {
    if (!cell.details().fingerprint.empty() && cell.shown > 0 && is_selected(cell, selection))
      selected.push_back(&cell);
  }
  Remarks gaps;
  for (const auto& [differences, cells] : by_campaign_of_revisions(store, selected)) {
    std::map<std::string, Cells> series;
    for (const CellSummary* cell : cells) series[label_without_revision(*cell)].push_back(cell);
    std::erase_if(series, [](const auto& each) { return each.second.size() < 2; });
    if (series.empty() || differences.slots.empty()) continue;
    RevisionCheck check(store, differences);
    for (const Cells& revisions : std::views::values(series)) check.look_at(*revisions.front(), *revisions.back());
    gaps += check.certain_gaps(series.size());
  }
  return gaps;
}

Remarks out_of_date_gap(const Store& store, const Analysis& analysis, const Selection& selection, bool just_measured) {
  InputCheck inputs(store);
  Cells cells = compared_cells(analysis, selection);
  for (const CellSummary& cell : analysis.cells()) {
    if (cell.baseline == nullptr && selection.keeps_cell(cell.benchmark(), cell.axes)) cells.push_back(&cell);
  }
  for (const CellSummary* cell : cells) {
    if (cell->axes.has(analysis.results().period_key) && cell->is_baseline) continue;  // it is known to be older
    for (const RunSummary& run : cell->runs)
      inputs.look_at(cell->benchmark(), run.context->observation, run.context->host);
  }
  Strings changed = inputs.changed();
  if (!just_measured) {
    for (const std::string& name : inputs.changed_campaigns()) add_once(changed, name);
    for (const std::string& name : moved_revisions(store)) add_once(changed, name);
  }
  if (changed.empty()) return {};
  return {{Remark::Kind::out_of_date,
           fmt::format("The results are out of date: {} changed since they were measured. Repeat the command that made "
                       "them, which measures only what it must.",
                       join_some(changed, 3)),
           changed}};
}

}  // namespace furlong
