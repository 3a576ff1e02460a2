#include "revisions/repository.hpp"

#include "base/hash.hpp"

namespace furlong {
namespace {

std::string usual_remote(const Git& git) { return git.remotes().size() == 1 ? git.remotes().front() : "origin"; }

}  // namespace

Repository::Repository(const Path& folder, const Path& campaign_file, std::string remote)
    : git_(folder),
      cache_(git_.common_folder()),
      subfolder_(std::filesystem::canonical(folder).lexically_relative(git_.work_tree())),
      campaign_file_((subfolder_ / campaign_file.filename()).lexically_normal()),
      remote_(remote.empty() ? usual_remote(git_) : std::move(remote)) {
  git_.write_objects_to(cache_.objects());
}

std::string Repository::commit_of(const std::string& ref, const Place& place) const {
  for (const std::string& name : {ref, remote_ + '/' + ref}) {
    if (std::optional<std::string> commit = git_.find_commit(name)) return std::move(*commit);
  }
  fail(place, "git knows no commit '{}'; check its spelling, or fetch it.{}", ref, advice_if_shallow());
}

std::string Repository::content_of(const std::string& commit) const {
  if (const auto known = contents_.find(commit); known != contents_.end()) return known->second;
  Strings entries = git_.list({"ls-tree", "-r", "-z", commit});
  std::erase_if(
      entries, [&](const std::string& entry) { return entry.substr(entry.find('\t') + 1) == campaign_file_.native(); });
  return contents_[commit] = digest(join(entries, std::string_view("\0", 1)));
}

std::optional<std::string> Repository::campaign_at(const std::string& commit) const {
  const ToolAnswer answer = git_.ask({"cat-file", "blob", commit + ':' + campaign_file_.native()});
  return answer ? std::optional(answer.output) : std::nullopt;
}

Strings Repository::ignored() const {
  return mapped(git_.list({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}),
                [](const std::string& name) { return name.substr(0, name.find_last_not_of('/') + 1); });
}

bool Repository::is_on(const std::string& branch) const {
  const ToolAnswer current = git_.ask({"symbolic-ref", "--quiet", "--short", "HEAD"});
  return !current || branch == current.line() || branch.ends_with('/' + current.line());
}

std::optional<std::string> Repository::parent_of(const std::string& commit) const {
  std::optional<std::string> parent = git_.find_commit(commit + '^');
  if (!parent && has_text(git_.run({"cat-file", "commit", commit}), "\nparent ") && git_.is_shallow())
    fail("the parent of {} is not here to compare with.{}", short_hash(commit), advice_if_shallow());
  return parent;
}

std::string Repository::describe(const std::string& commit) const {
  return short_hash(commit) + ' ' + git_.run({"log", "-1", "--no-show-signature", "--format=%s", commit, "--"});
}

std::string Repository::default_branch() const {
  Strings candidates;
  if (const ToolAnswer known = git_.ask({"symbolic-ref", "--quiet", "--short", "refs/remotes/" + remote_ + "/HEAD"})) {
    candidates.push_back(known.line());
  } else if (remote_ != "origin" || contains(git_.remotes(), remote_)) {
    // Only a clone notes the remote's default branch. This look is not worth a password or a long wait.
    const std::string answer =
        git_.ask({"ls-remote", "--symref", "--", remote_, "HEAD"}, {}, {{"GIT_TERMINAL_PROMPT", "0"}}, 10).output;
    if (const std::string start = "ref: refs/heads/"; answer.starts_with(start)) {
      const std::string name = answer.substr(start.size(), answer.find('\t') - start.size());
      candidates = {remote_ + '/' + name, name};
    }
  }
  for (const char* name : {"develop", "main", "master"}) {
    candidates.insert(candidates.end(), {remote_ + '/' + name, name});
  }
  const auto found =
      std::ranges::find_if(candidates, [&](const std::string& name) { return git_.find_commit(name).has_value(); });
  if (found == candidates.end()) {
    fail("there is no branch to compare with: none of {} is here; fetch one, or name one with --base-branch.{}",
         join(candidates), advice_if_shallow());
  }
  return *found;
}

std::optional<std::string> Repository::fetch_first(const Strings& refs) const {
  Strings words{"ls-remote", "--", remote_};
  append(words, refs);
  const ToolAnswer listing = git_.ask(words);
  if (!listing) {
    fail("cannot ask the remote '{}' for {}; name another with --remote\n{}", remote_, refs.front(),
         listing.complaint());
  }
  for (const std::string& ref : refs) {
    for (const std::string_view line : split(listing.output, '\n')) {
      if (!line.ends_with('\t' + ref)) continue;
      const ToolAnswer fetched = git_.fetch(remote_, ref);
      std::optional<std::string> commit = git_.find_commit(std::string(line.substr(0, line.find('\t'))));
      if (!fetched || !commit) fail("cannot fetch {} from '{}'; try again\n{}", ref, remote_, fetched.complaint());
      return commit;
    }
  }
  return std::nullopt;
}

std::string Repository::fetch_request(int number) const {
  const Strings refs{fmt::format("refs/pull/{}/head", number), fmt::format("refs/merge-requests/{}/head", number)};
  const std::optional<std::string> commit = fetch_first(refs);
  if (!commit) {
    fail("--pr {}: the remote '{}' has neither {}; check the number, or name another with --remote", number, remote_,
         join(refs, " nor "));
  }
  return *commit;
}

std::string Repository::fetch_branch(const std::string& branch, const Place& place) const {
  const std::string name = branch.substr(branch.starts_with(remote_ + '/') ? remote_.size() + 1 : 0);
  const std::optional<std::string> commit = fetch_first({"refs/heads/" + name});
  return commit ? *commit : commit_of(branch, place);
}

std::string Repository::merge_base(const std::string& head, const std::string& tip, const std::string& branch) const {
  const ToolAnswer answer = git_.ask({"merge-base", head, tip});
  if (!answer) {
    fail("there is no merge base with {}; name the commit to compare with as --base REF.{}", branch,
         advice_if_shallow());
  }
  return answer.line();
}

std::optional<std::string> Repository::branch_with_newer_base(const std::string& head, const std::string& base,
                                                              const std::string& branch) const {
  const std::string name = branch.substr(branch.starts_with(remote_ + '/') ? remote_.size() + 1 : 0);
  Strings candidates;
  for (const std::string& remote : git_.remotes()) {
    if (remote == remote_) continue;
    const ToolAnswer known =
        git_.ask({"symbolic-ref", "--quiet", "--short", fmt::format("refs/remotes/{}/HEAD", remote)});
    if (known) candidates.push_back(known.line());
    for (const std::string& usual : Strings{name, "develop", "main", "master"}) {
      if (!known) add_once(candidates, fmt::format("{}/{}", remote, usual));
    }
  }
  if (name != branch && git_.ask({"symbolic-ref", "--quiet", "--short", "HEAD"}).line() != name) {
    candidates.push_back(name);
  }
  std::optional<std::string> found;
  std::string newest = base;
  for (const std::string& candidate : candidates) {
    const ToolAnswer shared = git_.ask({"merge-base", "--", head, candidate});
    // A branch that holds all of head is where it was pushed to, not where it came from.
    if (!shared || shared.line() == newest || shared.line() == head) continue;
    if (!git_.ask({"merge-base", "--is-ancestor", newest, shared.line()})) continue;
    newest = shared.line();
    found = candidate;
  }
  return found;
}

Strings Repository::line_of_commits(const std::string& good, const std::string& bad) const {
  if (good == bad) fail("GOOD and BAD are the same commit, {}; name two", short_hash(good));
  if (!git_.ask({"merge-base", "--is-ancestor", good, bad})) {
    fail("{} is not an ancestor of {}; give the older commit first.{}", short_hash(good), short_hash(bad),
         advice_if_shallow());
  }
  const std::string line = git_.run({"rev-list", "--first-parent", "--reverse", good + ".." + bad, "--"});
  // If GOOD is on a side branch, the line starts with commits that lack it, and that it says nothing about.
  const std::string descendants = git_.run({"rev-list", "--ancestry-path", good + ".." + bad, "--"});
  Strings commits{good};
  for (const std::string_view commit : split(line, '\n')) {
    if (commits.size() > 1 || has_text(descendants, commit)) commits.emplace_back(commit);
  }
  return commits;
}

}  // namespace furlong
