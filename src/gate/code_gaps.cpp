#include "gate/checks.hpp"
#include "provenance/fingerprint.hpp"
#include "provenance/inputs.hpp"
#include "revisions/git.hpp"

namespace furlong {
namespace {

/// One cell of a revision, by its last usable run.
struct MeasuredSide {
  const RunContext* run;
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

bool is_new_since(const Path& file, int64_t moment_ms) {
  return file_stamp(file).value_or(FileStamp{}).changed_ns / 1'000'000 >= moment_ms;
}

class RevisionCheck {
 public:
  explicit RevisionCheck(const Store& store)
      : store_(store),
        campaign_folder_(campaign_folder(store)),
        differing_(differing_file_names(store)),
        uncommitted_(uncommitted_files(store)) {
    for (const std::string& list : list_file_names(store)) {
      if (contains(differing_, Path(list).filename().native())) namesakes_.insert(list);
    }
    for (const Invocation& invocation : store.invocations()) started_ms_[invocation.id] = invocation.started_ms;
  }

  void look_at(const CellSummary& baseline, const CellSummary& variant) {
    const std::optional<MeasuredSide> base = side_of(baseline);
    const std::optional<MeasuredSide> head = side_of(variant);
    if (!base || !head || base->fingerprint.get(Part::revision) == head->fingerprint.get(Part::revision)) return;
    note_shared_files(*base->run, *head->run);
    note_leftovers(base->run->observation, head->run->observation);
    const Observation& seen = head->run->observation;
    if (base->run->observation.used_own_revision || seen.used_own_revision || !differ_only_in_revision(*base, *head))
      return;
    const std::string label = variant.label();
    if (seen.method == Observation::Method::observed) {
      same_.push_back(label);
    } else {
      unseen_.push_back(label);
    }
  }

  [[nodiscard]] Remarks gaps() const {
    const std::string mend = "Name the program by a path relative to the campaign, or below {build}.";
    Strings files(namesakes_.begin(), namesakes_.end());
    // What git tracks, and is no namesake, is the same in both revisions.
    const Strings tracked = tracked_among(campaign_folder_, {of_working_tree_.begin(), of_working_tree_.end()});
    std::ranges::copy_if(of_working_tree_, std::back_inserter(files),
                         [&](const std::string& file) { return !contains(tracked, file); });
    append(files, installed_);
    Remarks gaps;
    if (const Strings names = listed(leftovers_); !names.empty()) {
      gaps.push_back(
          {Remark::Kind::leftover,
           fmt::format("The working tree's uncommitted {} went into the head, whose runs used it, while those of the "
                       "base make their own. Remove it or have git ignore it, or commit it if it is a source.",
                       join_some(names, 3)),
           names});
    }
    if (!same_.empty()) {
      const std::string instead = files.empty() ? "" : fmt::format(", and both ran the same {}", join_some(files, 3));
      gaps.push_back({Remark::Kind::same_code,
                      fmt::format("Neither {} nor its baseline ran or read anything of its own checkout or build{}, so "
                                  "the change was not measured. {}",
                                  join_some(same_, 3), instead, mend),
                      same_});
    } else if (!files.empty()) {
      gaps.push_back(
          {Remark::Kind::shared_code,
           fmt::format(
               "Both sides used the same {}, from outside their own checkouts, so a change there was not measured.",
               join_some(files, 3)),
           files});
    }
    if (!unseen_.empty()) {
      gaps.push_back({Remark::Kind::shared_code,
                      fmt::format("The command of {} names nothing of its own checkout or build, and could not be "
                                  "observed, so both sides may have run the same program. {}",
                                  join_some(unseen_, 3), mend),
                      unseen_});
    }
    return gaps;
  }

 private:
  [[nodiscard]] std::optional<MeasuredSide> side_of(const CellSummary& cell) const {
    const auto run = std::ranges::find_if(cell.runs.rbegin(), cell.runs.rend(), [](const RunSummary& each) {
      return each.is_usable && each.context->observation.method != Observation::Method::none;
    });
    if (run == cell.runs.rend() || run->context->commit.empty()) return std::nullopt;
    MeasuredSide side{run->context, {store_.fingerprint_parts(cell.details().fingerprint)}};
    return side.fingerprint.has(Part::revision) ? std::optional(std::move(side)) : std::nullopt;
  }

  /// What a run by hand has left in the working tree, such as a compiled kernel or a database.
  void note_leftovers(const Observation& base, const Observation& head) {
    if (!base.files || !head.files) return;
    for (const std::string& file : uncommitted_) {
      const std::string name = PathNames::of_checkout + "/src/" + file;
      const auto made = base.files->find(name);
      const auto used = head.files->find(name);
      if (made != base.files->end() && made->second.is_written() && used != head.files->end() &&
          (used->second.has_content() || used->second.digest == WatchedFile::inherited))
        leftovers_.insert(file);
    }
  }

  /// Code of the working tree, what the campaign has installed somewhere, and namesakes of the files that were changed.
  /// Other tools and inputs are shared by intent.
  void note_shared_files(const RunContext& base, const RunContext& head) {
    if (!base.observation.files || !head.observation.files ||
        base.observation.method == Observation::Method::behind_wrapper)
      return;
    const int64_t builds_began_ms = started_ms_[head.invocation];
    for (const auto& [name, file] : *base.observation.files) {
      const bool is_older_code = file.kind == WatchedFile::Kind::older_code;
      const bool is_file =
          file.has_content() || file.is_written() || is_older_code || file.kind == WatchedFile::Kind::older_data;
      if (!is_file || is_below(name, PathNames::of_checkout) || !head.observation.files->contains(name)) continue;
      const Path path = campaign_folder_ / name;
      if (contains(differing_, path.filename().native()) && !is_system_path(name)) {
        namesakes_.insert(name);
      } else if (is_older_code || is_program_or_library(path) ||
                 (file.has_content() && is_new_since(path, builds_began_ms))) {
        const bool in_working_tree = !name.starts_with('/') && !is_installed_package(name);
        if (is_new_since(path, builds_began_ms)) {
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
  Strings uncommitted_;
  std::set<std::string> leftovers_;
  std::map<std::string, int64_t> started_ms_;
  Strings same_;
  Strings unseen_;
  std::set<std::string> namesakes_;
  std::set<std::string> installed_;
  std::set<std::string> of_working_tree_;
};

}  // namespace

Remarks code_gaps(const Store& store, const Analysis& analysis, const Selection& selection, bool just_measured) {
  RevisionCheck check(store);
  InputCheck inputs(store);
  for (const CellSummary& cell : analysis.cells()) {
    const bool is_of_revision = cell.baseline != nullptr && !cell.details().fingerprint.empty();
    if (is_of_revision && selection.keeps_cell(cell.benchmark(), cell.axes)) check.look_at(*cell.baseline, cell);
    if (cell.axes.has(analysis.results().period_key) && cell.is_baseline) continue;  // it is known to be older
    for (const RunSummary& run : cell.runs)
      inputs.look_at(cell.benchmark(), run.context->observation, run.context->host);
  }
  Remarks gaps = check.gaps();
  Strings changed = inputs.changed();
  for (const std::string& name : inputs.changed_campaigns()) add_once(changed, name);
  if (!just_measured) {
    for (const std::string& name : moved_revisions(store)) add_once(changed, name);
  }
  if (!changed.empty()) {
    gaps.push_back({Remark::Kind::out_of_date,
                    fmt::format("The results may be out of date: {} changed since they were measured. Measure again to "
                                "judge what is there now.",
                                join_some(changed, 3)),
                    changed});
  }
  return gaps;
}

}  // namespace furlong
