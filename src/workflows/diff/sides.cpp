#include "workflows/diff/sides.hpp"

#include <sys/stat.h>

#include "builds/finished_builds.hpp"
#include "pictures/picture_folder.hpp"
#include "provenance/fingerprint.hpp"
#include "provenance/packages.hpp"
#include "provenance/programs.hpp"
#include "revisions/snapshot.hpp"
#include "store/store.hpp"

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
    return file.filename() == PictureFolder::index_name || is_listed(folder, file) ||
           is_listed(folder.parent_path(), file);
  }

 private:
  bool is_listed(const Path& folder, const Path& file) {
    return folders_.try_emplace(folder, folder).first->second.lists(file.lexically_relative(folder));
  }

  std::map<Path, PictureFolder> folders_;
};

struct Side {
  Revision revision;
  std::string origin;         ///< In words.
  Strings untracked_alone{};  ///< If nothing else tells it from the last commit.
};

Side exact_side(const Repository& repository, const std::string& commit, std::string origin) {
  return {{.ref = commit, .commit = commit, .content = repository.content_of(commit), .label = commit},
          std::move(origin)};
}

Side working_tree(const Repository& repository, bool lists_untracked, Progress& progress) {
  OwnFiles is_own_file;
  const Snapshot snapshot = take_snapshot(repository.git(), [&](const Path& file) {
    return repository.is_campaign_file(file) || is_own_file(file) ||
           is_installed_below(repository.git().work_tree(), file);
  });
  if (lists_untracked && !snapshot.untracked.empty()) {
    progress.note(fmt::format("head includes {}: {}", counted(snapshot.untracked.size(), "untracked file"),
                              join_some(snapshot.untracked, 10)));
  }
  if (!snapshot.left_out.empty()) {
    fail(
        "the head would lack {}, which is a repository of its own; make it a submodule, or have git ignore it if no "
        "benchmark needs it",
        join_some(snapshot.left_out));
  }
  Side committed = exact_side(repository, snapshot.parent, "");
  Side side = exact_side(repository, snapshot.commit, "with uncommitted changes");
  side.revision.label = CommitLabel{committed.revision.commit, true}.text();
  side.revision.uncommitted = snapshot.added;
  side.revision.is_working_tree = true;
  committed.revision.is_working_tree = true;
  Strings edited = repository.git().list({"diff-tree", "-r", "--name-only", "-z", "HEAD", snapshot.commit, "--"});
  std::erase_if(edited, [&](const std::string& name) {
    return repository.is_campaign_file(repository.git().work_tree() / name);
  });
  if (edited.size() == snapshot.untracked.size()) side.untracked_alone = snapshot.untracked;
  return side.revision.content == committed.revision.content ? committed : side;
}

Side head_of(const SidesRequest& request, const Repository& repository, Progress& progress) {
  if (request.pull_request) {
    return exact_side(repository, repository.fetch_request(*request.pull_request),
                      fmt::format("pull request {}", *request.pull_request));
  }
  const std::optional<std::string>& ref = request.head.ref;
  if (!ref) return working_tree(repository, request.untracked == SidesRequest::Untracked::unknown, progress);
  return exact_side(repository, repository.commit_of(*ref, Place::named("--head")), *ref);
}

Side base_of(const SidesRequest& request, const Repository& repository, const std::string& head) {
  if (const std::optional<std::string>& ref = request.base.ref) {
    return exact_side(repository, repository.commit_of(*ref, Place::named("--base")), *ref);
  }
  const std::string branch = request.base_branch ? *request.base_branch : repository.default_branch();
  const Place place = Place::named("--base-branch");
  // A request may have forked from a commit that this clone has not seen yet.
  const std::string tip =
      request.pull_request ? repository.fetch_branch(branch, place) : repository.commit_of(branch, place);
  const std::string base = repository.merge_base(head, tip, branch);
  // A fork's copy of the branch may lag behind, and the commits between would count as part of the change.
  if (const auto newer = request.base_branch ? std::nullopt : repository.branch_with_newer_base(head, base, branch))
    return exact_side(repository, repository.merge_base(head, *newer, *newer), "the merge base with " + *newer);
  const bool differs_otherwise = !request.variants.empty() || !request.head_build_args.empty() ||
                                 !request.base.finished_build.empty() || !request.head.finished_build.empty();
  if (base != head || differs_otherwise) return exact_side(repository, base, "the merge base with " + branch);
  if (request.pull_request)
    fail("--pr {}: {} already holds all its commits; name the commit to compare with as --base REF",
         *request.pull_request, branch);
  const std::optional<std::string> parent =
      request.head.ref || repository.is_on(branch) ? repository.parent_of(head) : std::nullopt;
  return parent ? exact_side(repository, *parent, fmt::format("the parent, as the head is on {}", branch))
                : exact_side(repository, base, "the merge base with " + branch);
}

std::vector<AcceptRule> accept_rules_between(const Git& git, const std::string& base, const std::string& head) {
  std::vector<AcceptRule> all;
  const std::string format = fmt::format("--format=%H%n%(trailers:key={},valueonly,unfold)", accept_trailer);
  for (const std::string& commit : git.list({"log", "-z", "--no-show-signature", format, base + ".." + head, "--"})) {
    const std::vector<std::string_view> lines = split(commit, '\n');
    const Place place = Place::named(fmt::format("{} in the commit {}", accept_trailer, short_hash(commit)));
    for (size_t i = 1; i < lines.size(); ++i) {
      if (!lines[i].empty()) all.push_back(AcceptRule::of_trailer(lines[i], place));
    }
  }
  return all;
}

Side stored_side(const Path& results, const std::string& name, const std::string& flag, bool is_incremental) {
  std::string label;
  std::string fingerprint;
  bool is_current = false;
  if (Store::exists(results)) {
    // Prefer the runs of the last comparison, even failed ones. Without any, take the latest usable run.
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
  const std::string commit = CommitLabel::parse(label).commit;
  const Fingerprint parts{Store(results).fingerprint_parts(fingerprint)};
  if (parts.is_of_incremental_build() && !is_incremental)
    fail("--{}: the last runs of {} are of an incremental build; add --incremental, or measure it again", flag, name);
  const std::string content = parts.get(Part::revision);
  return {{.ref = commit, .commit = commit, .content = content, .label = label, .stored_runs_only = true},
          "its stored runs"};
}

void refuse_other_commit(const SideRequest& request, const std::string& flag, const Side& side,
                         const Repository& repository) {
  if (!request.use_stored_runs || !request.typed_ref) return;
  if (repository.commit_of(*request.typed_ref, Place::named("--" + flag)) == side.revision.label) return;
  fail("--{} {}: the last stored runs of that side are of {}; measure it without skipping it first", flag,
       *request.typed_ref, short_hash(side.revision.label));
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

Sides sides_of(const SidesRequest& request, const CampaignText& text, const Path& results, Progress& progress) {
  using enum SidesRequest::Untracked;
  const Repository repository(text.folder, text.file, request.remote);
  const Side tree = head_of(request, repository, progress);
  const std::string last_commit = CommitLabel::parse(tree.revision.label).commit;
  Side base = request.base.use_stored_runs
                  ? stored_side(results, "base", "skip-baseline", request.is_incremental)
                  : base_of(request, repository, request.untracked == no_change ? last_commit : tree.revision.commit);
  Side head = request.head.use_stored_runs ? stored_side(results, "head", "skip-branch", request.is_incremental) : tree;
  refuse_other_commit(request.base, "base", base, repository);
  refuse_other_commit(request.head, "head", head, repository);
  Revision variant = tree.revision;
  variant.build_args = request.build_args;
  base.revision.build_args = request.build_args;
  head.revision.build_args = trim(request.build_args + ' ' + request.head_build_args);
  base.revision.finished_build = request.base.finished_build;
  head.revision.finished_build = request.head.finished_build;
  base.revision.must_build = true;
  for (Revision* each : {&base.revision, &head.revision, &variant}) each->any_build = request.skips_builds;
  for (Revision* each : {&head.revision, &variant}) {
    each->is_head = true;
    each->is_incremental = request.is_incremental;
  }
  check_finished_builds(repository, base.revision, head.revision);

  Sides sides{{with_revision({"base", "base"}, base.revision), with_revision({"head", "head"}, head.revision)},
              fmt::format("base is {}; head is {}.", described(base), described(head))};
  if (base.revision.commit == last_commit && tree.revision.commit != last_commit && !request.base.ref)
    sides.note += " So only the uncommitted changes are judged.";
  sides.use_stored_runs = request.base.use_stored_runs || request.head.use_stored_runs;
  if (request.untracked == unknown && !tree.untracked_alone.empty() && !sides.use_stored_runs &&
      base.revision.commit == last_commit && base_of(request, repository, last_commit).revision.commit != last_commit)
    sides.untracked_alone = tree.untracked_alone;
  if (!base.revision.stored_runs_only && !text.file.empty()) {
    std::optional<std::string> older = repository.campaign_at(base.revision.commit);
    const bool is_absent = !older;
    sides.base_campaign = {std::move(older), is_absent, is_absent && repository.campaign_at(tree.revision.commit)};
  }
  for (const std::string& given : request.variants) {
    AxisValue value = variant_of(given, variant);
    if (std::ranges::count(sides.values, value.name, &AxisValue::name) > 0) {
      fail("--variant: the name '{}' is taken; choose another", value.name);
    }
    if (value.revision->build_args == head.revision.build_args) {
      value.revision->finished_build = head.revision.finished_build;
    }
    sides.values.push_back(std::move(value));
  }
  if (!base.revision.stored_runs_only)
    sides.accept_rules = accept_rules_between(repository.git(), base.revision.commit, tree.revision.commit);
  const auto identity = [](const Revision& r) { return std::tie(r.content, r.build_args, r.finished_build); };
  sides.same =
      sides.values.size() == 2 && !base.revision.stored_runs_only && identity(base.revision) == identity(head.revision);
  return sides;
}

}  // namespace furlong
