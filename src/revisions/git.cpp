#include "revisions/git.hpp"

#include <map>

namespace furlong {

Git::Git(const Path& folder) {
  // A git hook that calls furlong sets these, and they would turn the commands in a checkout on the user's repository.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}) {
    environment().erase(name);
  }
  static std::map<Path, Git> located;  // a command opens its repository several times
  if (const auto known = located.find(absolute_path(folder)); known != located.end()) {
    *this = known->second;
    return;
  }
  ToolAnswer answer = run_tool({{"git", "rev-parse", "--show-toplevel"}, folder});
  work_tree_ = answer.line();
  if (answer) answer = locate(work_tree_, {});
  if (!answer) {
    fail("{} is not in a git working tree, which revisions need; run furlong in one\n{}", folder.string(),
         answer.complaint());
  }
  located.emplace(absolute_path(folder), *this);
}

ToolAnswer Git::locate(const Path& folder, const Strings& options) {
  ToolCall call{{"git"}, folder};
  append(call.arguments, options);
  call.arguments.insert(call.arguments.end(), {"rev-parse", "--absolute-git-dir", "--git-common-dir"});
  ToolAnswer answer = run_tool(call);
  const std::vector<std::string_view> lines = split(answer.output, '\n');
  if (answer && lines.size() > 1) {
    own_folder_ = lines[0];
    common_folder_ = absolute_path(folder / lines[1]);
    const std::string settings = run_tool({{"git", "--git-dir", own_folder_, "config", "-z", "--name-only",
                                            "--get-regexp", R"(^(hook\..*\.event|remote\..*\.url)$)"}})
                                     .output;
    for (const std::string_view setting : split(settings, '\0')) {
      const std::string_view section = setting.substr(0, setting.rfind('.'));
      if (section.starts_with("hook.")) add_once(configured_hooks_, section);
      if (section.starts_with("remote.")) add_once(remotes_, section.substr(section.find('.') + 1));
    }
    std::ranges::sort(remotes_);
  }
  return answer;
}

ToolCall Git::call_without_hooks(const Path& folder) const {
  ToolCall call{{"git", "-c", "core.hooksPath=/dev/null"}, folder};
  for (const std::string& hook : configured_hooks_) {
    // Unlike -c, this takes a name with an equals sign.
    call.arguments.push_back("--config-env=" + hook + ".enabled=FURLONG_HOOKS_ENABLED");
    call.variables.set("FURLONG_HOOKS_ENABLED", "false");
  }
  return call;
}

std::optional<Git> Git::submodule(const Path& place) const {
  const Path folder = path_exists(place / ".git") ? place / ".git" : place;
  Git inner;
  inner.work_tree_ = place;
  inner.own_objects_ = own_objects_;
  if (!is_folder(place) || !inner.locate(place, {"--git-dir", folder, "--work-tree", place})) return std::nullopt;
  return inner;
}

Git Git::with_index(Path index, const Path& work_tree) const {
  Git other = *this;
  other.index_ = std::move(index);
  if (!work_tree.empty()) other.work_tree_ = work_tree;
  return other;
}

ToolAnswer Git::ask(const Strings& arguments, std::string input, Keys variables, std::optional<double> timeout) const {
  const ToolCall plain = call_without_hooks(work_tree_);
  variables = variables.with(plain.variables);
  Strings words = plain.arguments;
  words.insert(words.end(), {"--git-dir", own_folder_, "--work-tree", work_tree_});
  if (!own_objects_.empty()) words.insert(words.end(), {"-c", "lfs.storage=" + own_large_files().string()});
  for (const char* setting :
       {"core.fsmonitor=", "core.splitIndex=false", "core.safecrlf=false", "gc.auto=0", "maintenance.auto=false",
        "fetch.writeCommitGraph=false", "fetch.bundleURI=", "submodule.recurse=false"}) {
    words.insert(words.end(), {"-c", setting});
  }
  // Furlong's own indexes hold every file, and git would pass over those outside a sparse checkout's patterns.
  if (!index_.empty()) words.insert(words.end(), {"-c", "core.sparseCheckout=false", "-c", "index.sparse=false"});
  append(words, arguments);
  variables.set("GIT_OPTIONAL_LOCKS", "0");
  if (!index_.empty()) variables.set("GIT_INDEX_FILE", index_);
  if (!own_objects_.empty()) {
    variables.set("GIT_OBJECT_DIRECTORY", own_objects_);
    // In quotes, since a colon would split the path.
    const std::string objects =
        replace_all(replace_all((common_folder_ / "objects").native(), "\\", "\\\\"), "\"", "\\\"");
    variables.set("GIT_ALTERNATE_OBJECT_DIRECTORIES", '"' + objects + '"');
  }
  return run_tool({std::move(words), work_tree_, std::move(variables), std::move(input), timeout});
}

std::string Git::run(const Strings& arguments, std::string input, Keys variables) const {
  const ToolAnswer answer = ask(arguments, std::move(input), std::move(variables));
  if (!answer) fail("'git {}' failed in {}\n{}", join(arguments, " "), work_tree_.string(), answer.complaint());
  return answer.line();
}

Strings Git::list(const Strings& arguments) const {
  const std::string output = run(arguments);
  Strings records;
  for (const std::string_view record : split(output, '\0')) {
    if (!record.empty()) records.emplace_back(record);
  }
  return records;
}

std::optional<std::string> Git::find_commit(const std::string& ref) const {
  if (ref.starts_with('-')) return std::nullopt;
  // A suffix would become part of a search such as ":/fix the parser", so that takes two steps.
  ToolAnswer answer = has_text(ref, ":") ? ask({"rev-parse", "--quiet", "--verify", ref}) : ToolAnswer{.output = ref};
  if (answer) answer = ask({"rev-parse", "--quiet", "--verify", answer.line() + "^{commit}"});
  return answer ? std::optional(answer.line()) : std::nullopt;
}

ToolAnswer Git::fetch(const std::string& remote, const std::string& what,
                      const std::optional<std::string>& known_commit) const {
  Strings words{"fetch",    "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules",
                "--refmap="};
  if (known_commit) words.push_back("--negotiation-tip=" + *known_commit);
  words.insert(words.end(), {"--", remote, what});
  return ask(words);
}

ToolAnswer Git::push(const std::string& address, const std::string& commit, const std::string& branch) const {
  return ask({"push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no", "--", address,
              commit + ":refs/heads/" + branch});
}

std::string Git::commit_as_furlong(const std::string& tree, const std::string& parent, const std::string& message,
                                   const std::string& date) const {
  Keys identity;
  for (const std::string role : {"GIT_AUTHOR_", "GIT_COMMITTER_"}) {
    identity = identity.with({{role + "NAME", "furlong"}, {role + "EMAIL", "furlong@localhost"}});
    if (!date.empty()) identity.set(role + "DATE", date);
  }
  Strings words{"commit-tree", "--no-gpg-sign", "-m", message, tree};
  if (!parent.empty()) words.insert(words.end(), {"-p", parent});
  return run(words, {}, identity);
}

std::string Git::advice_if_shallow(const std::string& remote) const {
  if (!is_shallow()) return {};
  return fmt::format(" This clone is shallow: deepen it with '{}', or in GitHub Actions with 'fetch-depth: 0'.",
                     trim("git fetch --unshallow " + remote));
}

Keys submodules_in(const Strings& entries) {
  Keys submodules;
  for (const std::string& entry : entries) {
    if (!entry.starts_with("160000 ")) continue;
    const size_t tab = entry.find('\t');
    const std::vector<std::string_view> fields = split(std::string_view(entry).substr(0, tab), ' ');
    submodules.set(entry.substr(tab + 1), std::string(fields[1] == "commit" ? fields[2] : fields[1]));
  }
  return submodules;
}

}  // namespace furlong
