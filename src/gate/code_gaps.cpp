#include "gate/code_gaps.hpp"

#include "provenance/code_files.hpp"
#include "provenance/inputs.hpp"
#include "revisions/checked_out.hpp"
#include "stats/contest.hpp"

namespace furlong {
namespace {

/// One cell of a revision, by its last usable run.
struct MeasuredSide {
  const Run* run;
  Fingerprint fingerprint;
};

bool differ_only_in_revision(const MeasuredSide& a, const MeasuredSide& b) {
  return a.fingerprint.get(Part::revision) != b.fingerprint.get(Part::revision) &&
         a.fingerprint.of_settings(true).parts == b.fingerprint.of_settings(true).parts &&
         a.fingerprint.get(Part::program) == b.fingerprint.get(Part::program);
}

bool is_installed_package(const std::string& file) {
  return has_text(file, "site-packages/") || has_text(file, "node_modules/") || has_text(file, "venv/bin/");
}

class RevisionCheck {
 public:
  RevisionCheck(const Store& store, const Results& results)
      : store_(store), campaign_folder_(campaign_folder(store)), differing_(differing_file_names(store)) {
    for (const Run& run : results.runs) {
      if (run.usable() && run.observation.method != Observation::Method::none)
        last_runs_[cell_identity(run.benchmark, run.cell)] = &run;
    }
    for (const std::string& list : list_file_names(store)) {
      if (contains(differing_, Path(list).filename().native())) namesakes_.insert(list);
    }
    for (const Invocation& invocation : store.invocations()) started_ms_[invocation.id] = invocation.started_ms;
  }

  void look_at(const StoredCell& baseline, const StoredCell& variant) {
    const std::optional<MeasuredSide> base = side_of(baseline);
    const std::optional<MeasuredSide> head = side_of(variant);
    if (!base || !head || base->fingerprint.get(Part::revision) == head->fingerprint.get(Part::revision)) return;
    note_shared_files(*base->run, *head->run);
    const Observation& seen = head->run->observation;
    if (base->run->observation.used_own_revision || seen.used_own_revision || !differ_only_in_revision(*base, *head))
      return;
    const std::string label = cell_label(variant.benchmark, variant.keys);
    if (seen.method == Observation::Method::observed) {
      same_.push_back(label);
    } else {
      unseen_.push_back(label);
    }
  }

  [[nodiscard]] std::vector<Gap> gaps() const {
    const std::string mend = "Name the program by a path relative to the campaign, or below {build}.";
    Strings files(namesakes_.begin(), namesakes_.end());
    // What git tracks, and is no namesake, is the same in both revisions.
    const Strings tracked = tracked_among(campaign_folder_, {of_working_tree_.begin(), of_working_tree_.end()});
    std::ranges::copy_if(of_working_tree_, std::back_inserter(files),
                         [&](const std::string& file) { return !contains(tracked, file); });
    files.insert(files.end(), installed_.begin(), installed_.end());
    std::vector<Gap> gaps;
    if (!same_.empty()) {
      const std::string instead = files.empty() ? "" : fmt::format(", and both ran the same {}", join_some(files, 3));
      gaps.push_back({Gap::Kind::same_code, same_,
                      fmt::format("Neither {} nor its baseline ran or read anything of its own checkout or build{}, so "
                                  "the change was not measured. {}",
                                  join_some(same_, 3), instead, mend)});
    } else if (!files.empty()) {
      gaps.push_back(
          {Gap::Kind::shared_code, files,
           fmt::format(
               "Both sides used the same {}, from outside their own checkouts, so a change there was not measured.",
               join_some(files, 3))});
    }
    if (!unseen_.empty()) {
      gaps.push_back({Gap::Kind::shared_code, unseen_,
                      fmt::format("The command of {} names nothing of its own checkout or build, and could not be "
                                  "observed, so both sides may have run the same program. {}",
                                  join_some(unseen_, 3), mend)});
    }
    return gaps;
  }

 private:
  [[nodiscard]] std::optional<MeasuredSide> side_of(const StoredCell& cell) const {
    const auto run = last_runs_.find(cell_identity(cell.benchmark, cell.keys));
    if (run == last_runs_.end() || run->second->commit.empty()) return std::nullopt;
    MeasuredSide side{run->second, {store_.fingerprint_parts(cell.fingerprint)}};
    return side.fingerprint.has(Part::revision) ? std::optional(std::move(side)) : std::nullopt;
  }

  /// Code of the working tree, what the campaign has installed somewhere, and namesakes of the files that were changed.
  /// Other tools and inputs are shared by intent.
  void note_shared_files(const Run& base, const Run& head) {
    if (!base.observation.files || !head.observation.files ||
        base.observation.method == Observation::Method::behind_wrapper)
      return;
    const int64_t builds_began_ms = started_ms_[head.invocation];
    for (const auto& [name, file] : *base.observation.files) {
      if (file.kind == WatchedFile::Kind::variable || !head.observation.files->contains(name)) continue;
      const Path path = campaign_folder_ / name;
      if (contains(differing_, path.filename().native()) && !is_system_path(name)) {
        namesakes_.insert(name);
      } else if (file.kind == WatchedFile::Kind::code || (file.kind == WatchedFile::Kind::product && is_code(path))) {
        const bool is_new = file_stamp(path).value_or(FileStamp{}).changed_ns / 1'000'000 >= builds_began_ms;
        const bool in_working_tree = !name.starts_with('/') && !is_installed_package(name) && !is_source(path);
        if (is_new) {
          installed_.insert(name);
        } else if (in_working_tree) {
          of_working_tree_.insert(name);
        }
      }
    }
  }

  const Store& store_;
  Path campaign_folder_;
  Strings differing_;
  std::unordered_map<std::string, const Run*> last_runs_;
  std::map<std::string, int64_t> started_ms_;
  Strings same_;
  Strings unseen_;
  std::set<std::string> namesakes_;
  std::set<std::string> installed_;
  std::set<std::string> of_working_tree_;
};

}  // namespace

std::vector<Gap> code_gaps(const Store& store, const Results& results, const Selection& selection,
                           Revisions revisions) {
  RevisionCheck check(store, results);
  for (const std::vector<StoredCell>& group : group_cells(results.cells, results)) {
    const Keys& baseline = results.definition(group.front().benchmark).baseline;
    std::vector<Keys> variants;
    for (const StoredCell& cell : group) variants.push_back(cell.keys);
    const std::vector<std::optional<size_t>> bases = baselines_of(variants, baseline);
    for (size_t i = 0; i < group.size(); ++i) {
      const std::optional<size_t> base = bases[i];
      if (base && selection.keeps_cell(group[i].benchmark, group[i].keys)) check.look_at(group[*base], group[i]);
    }
  }
  std::vector<Gap> gaps = check.gaps();
  Strings changed = changed_inputs(store, results);
  if (revisions == Revisions::may_have_moved) {
    for (const std::string& name : moved_revisions(store)) add_once(changed, name);
  }
  if (!changed.empty()) {
    gaps.push_back({Gap::Kind::out_of_date, changed,
                    fmt::format("The results may be out of date: {} changed since they were measured. Measure again to "
                                "judge what is there now.",
                                join_some(changed, 3))});
  }
  return gaps;
}

}  // namespace furlong
