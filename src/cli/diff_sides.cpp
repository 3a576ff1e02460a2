#include "cli/diff_sides.hpp"

#include <sys/stat.h>
#include "cli/console.hpp"
#include "pictures/pictures.hpp"
#include "planner/programs.hpp"
#include "revisions/snapshot.hpp"

namespace furlong {
namespace {

/// Whether furlong wrote the file: as a picture, or as its output that was redirected there.
class OwnFiles {
 public:
  bool operator()(const Path& file) {
    struct stat about{};
    for (const int stream : {1, 2}) {
      struct stat own{};
      if (fstat(stream, &own) == 0 && stat(file.c_str(), &about) == 0 && own.st_dev == about.st_dev &&
          own.st_ino == about.st_ino) {
        return true;
      }
    }
    const Path folder = file.parent_path();
    return file.filename() == set_index_name || is_listed(folder, file) || is_listed(folder.parent_path(), file);
  }

 private:
  bool is_listed(const Path& folder, const Path& file) {
    const auto [entry, is_new] = indexes_.try_emplace(folder);
    if (is_new) entry->second = '\n' + read_if_possible(folder / set_index_name);
    return has_text(entry->second, '\n' + file.lexically_relative(folder).string() + '\n');
  }

  std::map<Path, std::string> indexes_;
};

struct Side {
  Revision revision;
  std::string origin;  ///< In words.
};

Side exact_side(const Repository& repository, const std::string& commit, std::string origin) {
  return {{.ref = commit, .commit = commit, .content = repository.content_of(commit), .label = commit},
          std::move(origin)};
}

Side working_tree(const Repository& repository) {
  OwnFiles is_own;
  const Snapshot snapshot = take_snapshot(
      repository.git(), [&](const Path& file) { return repository.is_campaign_file(file) || is_own(file); });
  if (!snapshot.untracked.empty()) {
    tell_line(fmt::format("head includes {}: {}", counted(snapshot.untracked.size(), "untracked file"),
                          join_some(snapshot.untracked, 30)));
  }
  if (!snapshot.left_out.empty()) {
    tell_warning(fmt::format("head lacks {}: a repository must be a submodule to go in", join_some(snapshot.left_out)));
  }
  Side committed = exact_side(repository, repository.commit_of("HEAD", {}), "");
  Side side = exact_side(repository, snapshot.commit, "with uncommitted changes");
  side.revision.label = committed.revision.commit + "-dirty";
  return side.revision.content == committed.revision.content ? committed : side;
}

Side head_of(const Arguments& settings, const Repository& repository) {
  if (settings.has("pr") && settings.has("head")) fail("--pr and --head both name the head; leave out one");
  if (settings.has("pr")) {
    return exact_side(repository, repository.fetch_request(settings.node("pr").count(1)),
                      "pull request " + settings.text("pr"));
  }
  if (!settings.has("head")) return working_tree(repository);
  return exact_side(repository, repository.commit_of(settings.text("head"), Place::named("--head")),
                    settings.text("head"));
}

Side base_of(const Arguments& flags, const Arguments& settings, const Repository& repository, const std::string& head) {
  if (flags.has("base") && flags.has("base-branch")) {
    fail("--base is exact and --base-branch finds a merge base; leave out one");
  }
  if (settings.has("base") && !flags.has("base-branch")) {
    return exact_side(repository, repository.commit_of(settings.text("base"), Place::named("--base")),
                      settings.text("base"));
  }
  const std::string branch = settings.has("base-branch") ? settings.text("base-branch") : repository.default_branch();
  const Place place = Place::named("--base-branch");
  // A request may have forked from a commit that this clone has not seen yet.
  const std::string tip =
      settings.has("pr") ? repository.fetch_branch(branch, place) : repository.commit_of(branch, place);
  return exact_side(repository, repository.merge_base(head, tip, branch), "the merge base with " + branch);
}

Side stored_side(const Path& results, const std::string& name, const std::string& flag) {
  std::string label;
  std::string fingerprint;
  bool is_current = false;
  if (Store::exists(results)) {
    // That of the last comparison, even if it failed, or made no runs because it found older ones.
    Store(results).for_each_run(Runs::reusable, [&](const Run& run) {
      if (run.cell.get(revision_axis) != name || (!run.state.current && (is_current || !run.usable()))) return;
      is_current = run.state.current;
      label = run.commit;
      fingerprint = run.fingerprint;
    });
  }
  if (label.empty()) {
    fail("--{}: {} holds no run of {}; measure it first, without that flag", flag, short_path(results), name);
  }
  const std::string commit = label.substr(0, label.find('-'));
  const std::string content = Store(results).fingerprint_parts(fingerprint).get("revision");
  return {{.ref = commit, .commit = commit, .content = content, .label = label, .stored_runs_only = true},
          "its stored runs"};
}

void warn_if_passed_over(const Arguments& flags, const std::string& flag, const Side& side,
                         const Repository& repository) {
  if (!side.revision.stored_runs_only || !flags.has(flag)) return;
  if (repository.commit_of(flags.text(flag), Place::named("--" + flag)) == side.revision.label) return;
  tell_warning(fmt::format(
      "--{} {} is not used: the last stored runs of that side are of {}; measure it without skipping it first", flag,
      flags.text(flag), short_hash(side.revision.label)));
}

Path finished_build(const Arguments& settings, const std::string& flag) {
  if (!settings.has(flag)) return {};
  if (!is_folder(settings.text(flag))) {
    fail("--{}: there is no folder {}; name a finished build", flag, settings.text(flag));
  }
  return absolute_path(settings.text(flag));
}

/// Takes text up to the first unescaped colon, or comma before `NAME=`. Leaves the separator.
std::string take_variant_part(std::string_view& rest) {
  std::string part;
  for (; !rest.empty() && rest[0] != ':' && !(rest[0] == ',' && is_assignment(rest.substr(1))); rest.remove_prefix(1)) {
    if (rest.starts_with("\\:") || rest.starts_with("\\,")) rest.remove_prefix(1);
    part += rest[0];
  }
  return part;
}

/// From NAME:K=V,...:ARGS.
AxisValue variant_of(const std::string& given, Revision revision) {
  std::string_view rest = given;
  const std::string name = take_variant_part(rest);
  if (name.empty() || rest.starts_with(',')) {
    fail("--variant '{}' must start with a name; write NAME:K=V,...:ARGS", given);
  }
  for (bool first = true; !rest.empty() && (first || rest[0] == ','); first = false) {
    rest.remove_prefix(1);
    const std::string assignment = take_variant_part(rest);
    if (first && assignment.empty()) continue;
    if (!is_assignment(assignment)) {
      fail("--variant '{}': '{}' is no K=V; build arguments follow a second colon, as in {}::ARGS", given, assignment,
           name);
    }
    auto [variable, value] = split_assignment(assignment, "--variant");
    revision.run_env.set(variable, std::move(value));
  }
  if (!rest.empty()) revision.build_args = trim(revision.build_args + ' ' + std::string(rest.substr(1)));
  return with_revision({name, name}, std::move(revision));
}

std::string described(const Side& side) {
  return short_hash(side.revision.label) + (side.origin.empty() ? "" : " (" + side.origin + ')');
}

}  // namespace

Options side_options() {
  return {
      {"base-branch", "REF",
       "Compare with the merge base with this (default: the remote's default branch, else develop, main or master)"},
      {"base", "REF", "Compare with exactly this commit"},
      {"head", "REF", "Measure this commit, in place of the working tree"},
      {"pr", "N", "Measure this pull request or merge request, in place of the working tree"},
      {"remote", "NAME", "The remote for --pr and the default branch (default origin)"},
      {"branch-args", "ARGS", "Added to {build_args...} for the head alone"},
      {"variant",
       "NAME:K=V,...:ARGS",
       "The head again, with this environment, and these build arguments in place of --branch-args; repeatable",
       0,
       {"variant-args"}},
      {"baseline-dir", "DIR", "Use this finished build as the base's {build}"},
      {"branch-dir", "DIR", "Use this finished build as the head's {build}"},
      {"skip-baseline", "", "Use the base's stored runs; implies --unpaired", 0, {"skip-develop"}},
      {"skip-branch", "", "Use the head's stored runs; implies --unpaired"}};
}

Sides sides_of(const Arguments& flags, const Arguments& settings, const CampaignText& text, const Path& results) {
  const Repository repository(text.folder, text.file, settings.text("remote"));
  const Side tree = head_of(settings, repository);
  Side base = settings.has("skip-baseline") ? stored_side(results, "base", "skip-baseline")
                                            : base_of(flags, settings, repository, tree.revision.commit);
  Side head = settings.has("skip-branch") ? stored_side(results, "head", "skip-branch") : tree;
  warn_if_passed_over(flags, "base", base, repository);
  warn_if_passed_over(flags, "head", head, repository);
  Revision variant = tree.revision;
  variant.build_args = base.revision.build_args = join(settings.all("build-args"), " ");
  head.revision.build_args = trim(variant.build_args + ' ' + join(settings.all("branch-args"), " "));
  base.revision.finished_build = finished_build(settings, "baseline-dir");
  head.revision.finished_build = finished_build(settings, "branch-dir");
  base.revision.must_build = true;

  Sides sides{{with_revision({"base", "base"}, base.revision), with_revision({"head", "head"}, head.revision)},
              fmt::format("base is {}; head is {}.", described(base), described(head))};
  for (const std::string& given : settings.all("variant")) {
    AxisValue value = variant_of(given, variant);
    if (std::ranges::count(sides.values, value.name, &AxisValue::name) > 0) {
      fail("--variant: the name '{}' is taken; choose another", value.name);
    }
    if (value.revision->build_args == head.revision.build_args) {
      value.revision->finished_build = head.revision.finished_build;
    }
    sides.values.push_back(std::move(value));
  }
  const auto identity = [](const Revision& r) { return std::tie(r.content, r.build_args, r.finished_build); };
  sides.same =
      sides.values.size() == 2 && !base.revision.stored_runs_only && identity(base.revision) == identity(head.revision);
  return sides;
}

}  // namespace furlong
