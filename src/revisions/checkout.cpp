#include "revisions/checkout.hpp"

#include "base/error.hpp"

namespace furlong {
namespace {

void make_borrowing_repository(const Git& git, const std::string& commit, const Path& folder) {
  make_folders(folder);
  const std::string hash = commit.size() > 40 ? "sha256" : "sha1";
  const ToolAnswer made = run_tool({{"git", "init", "--quiet", "--template="},
                                    folder,
                                    {{"GIT_DEFAULT_HASH", hash}, {"GIT_DEFAULT_REF_FORMAT", "files"}}});
  if (!made) fail("cannot make a checkout in {}\n{}", folder.string(), made.complaint());
  const Path own = folder / ".git";
  write_file(own / "objects/info/alternates",
             fmt::format("{}\n{}\n", (git.common_folder() / "objects").string(), git.own_objects().string()));
  if (git.is_shallow()) write_file(own / "shallow", read_file(git.common_folder() / "shallow"));
  const std::string tags = git.run({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  if (!tags.empty()) write_file(own / "packed-refs", tags + '\n');
  write_file(own / "HEAD", commit + '\n');
}

/// Empty for a path that .gitmodules does not list, which git would leave empty too.
std::string submodule_name(const Git& git, const std::string& commit, const std::string& path) {
  const std::string settings =
      git.ask({"config", "--blob", commit + ":.gitmodules", "-z", "--get-regexp", R"(^submodule\..*\.path$)"}).output;
  const std::string before = "submodule.";
  const std::string after = ".path\n" + path;
  for (const std::string_view setting : split(settings, '\0')) {
    if (setting.ends_with(after)) {
      return std::string(setting.substr(before.size(), setting.size() - before.size() - after.size()));
    }
  }
  return {};
}

/// A clone of the submodule that the user has already, with the commit fetched if it lacks it.
std::optional<Git> local_source(const Git& git, const std::string& path, const std::string& name,
                                const std::string& commit) {
  for (const Path& place :
       {git.work_tree() / path, git.own_folder() / "modules" / name, git.common_folder() / "modules" / name}) {
    std::optional<Git> clone = git.submodule(place);
    if (clone && (clone->find_commit(commit) || clone->fetch("origin", commit))) return clone;
  }
  return std::nullopt;
}

void clone_submodule(const Git& git, const Path& folder, const std::string& path, const std::string& name) {
  // A relative address starts at the remote's, and the user may have set another.
  const ToolAnswer origin = git.ask({"config", "remote.origin.url"});
  Strings words{"git", "-c", "remote.origin.url=" + (origin ? origin.line() : git.work_tree().string())};
  const std::string setting = "submodule." + name + ".url";
  if (const ToolAnswer address = git.ask({"config", setting})) {
    words.insert(words.end(), {"-c", setting + '=' + address.line()});
  }
  words.insert(words.end(), {"submodule", "--quiet", "update", "--init", "--recursive", "--", path});
  if (const ToolAnswer answer = run_tool({words, folder}); !answer) {
    fail("cannot get the submodule {}; try 'git submodule update --init --recursive'\n{}", path, answer.complaint());
  }
}

}  // namespace

void check_out(const Git& git, const std::string& commit, const Path& folder) {
  make_borrowing_repository(git, commit, folder);
  // The user's repository writes the files, as it has the settings for filters and for a partial clone.
  git.with_index(folder / ".git/index", folder)
      .run({"-c", "core.sparseCheckout=false", "-c", "index.sparse=false", "read-tree", "--reset", "-u", commit});
  for (const auto& [path, wanted] : submodules_in(git.list({"ls-tree", "-r", "-z", commit}))) {
    const std::string name = submodule_name(git, commit, path);
    if (const std::optional<Git> source = local_source(git, path, name, wanted)) {
      check_out(*source, wanted, folder / path);
    } else if (!name.empty()) {
      clone_submodule(git, folder, path, name);
    }
  }
}

}  // namespace furlong
