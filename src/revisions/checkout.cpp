#include "revisions/checkout.hpp"

#include <unistd.h>

namespace furlong {
namespace {

void make_borrowing_repository(const Git& git, const std::string& commit, const Path& folder) {
  make_folders(folder);
  const std::string hash = commit.size() > 40 ? "sha256" : "sha1";
  ToolCall init = git.call_without_hooks(folder);
  init.arguments.insert(init.arguments.end(), {"init", "--quiet", "--template="});
  init.variables = init.variables.with({{"GIT_DEFAULT_HASH", hash}, {"GIT_DEFAULT_REF_FORMAT", "files"}});
  const ToolAnswer made = run_tool(init);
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

bool is_switched_off(const Git& git, const std::string& name) {
  return git.ask({"config", "submodule." + name + ".update"}).line() == "none" ||
         git.ask({"config", "--type=bool", "submodule." + name + ".active"}).line() == "false";
}

void clone_submodule(const Git& git, const Path& folder, const std::string& path, const std::string& name) {
  // A relative address starts at the remote's, and the user may have set another.
  const ToolAnswer origin = git.ask({"config", "remote.origin.url"});
  ToolCall call = git.call_without_hooks(folder);
  Strings& words = call.arguments;
  words.insert(words.end(), {"-c", "remote.origin.url=" + (origin ? origin.line() : git.work_tree().string())});
  const std::string setting = "submodule." + name + ".url";
  if (const ToolAnswer address = git.ask({"config", setting})) {
    words.insert(words.end(), {"-c", setting + '=' + address.line()});
  }
  words.insert(words.end(), {"submodule", "--quiet", "update", "--init", "--recursive", "--", path});
  if (const ToolAnswer answer = run_tool(call); !answer) {
    fail("cannot get the submodule {}; try 'git submodule update --init --recursive'\n{}", path, answer.complaint());
  }
}

std::string commit_in(const Path& folder) { return std::string(trim(read_if_possible(folder / ".git/HEAD"))); }

}  // namespace

Strings check_out(const Git& git, const std::string& commit, const Path& folder) {
  make_borrowing_repository(git, commit, folder);
  // The user's repository writes the files, as it has the settings for filters and for a partial clone.
  const Git checkout = git.with_index(folder / ".git/index", folder);
  checkout.run({"read-tree", "--reset", "-u", commit}, {}, {{"GIT_LFS_SKIP_SMUDGE", "1"}});
  Strings pointers = fill_in_large_files(git, checkout);
  for (const auto& [path, wanted] : submodules_in(git.list({"ls-tree", "-r", "-z", commit}))) {
    const std::string name = submodule_name(git, commit, path);
    if (const std::optional<Git> source = local_source(git, path, name, wanted)) {
      for (const std::string& file : check_out(*source, wanted, folder / path)) pointers.push_back(Path(path) / file);
    } else if (!name.empty() && !is_switched_off(git, name)) {
      clone_submodule(git, folder, path, name);
    }
  }
  return pointers;
}

void remove_empty_folders_above(const Path& checkout, const std::string& name) {
  Path folder = Path(name).parent_path();
  while (!folder.empty() && rmdir((checkout / folder).c_str()) == 0) folder = folder.parent_path();
}

std::optional<Strings> plain_changes_to(const Git& git, const std::string& commit, const Path& folder) {
  const ToolAnswer answer =
      git.ask({"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", commit_in(folder), commit, "--"});
  if (!answer) return std::nullopt;
  const std::vector<std::string_view> records = split(answer.output, '\0');
  Strings files;
  for (size_t i = 0; i + 1 < records.size(); i += 2) {  // ":MODE MODE HASH HASH STATUS", and then the name
    if (has_text(records[i].substr(0, 14), "160000") || records[i + 1].ends_with(".gitattributes")) return std::nullopt;
    files.emplace_back(records[i + 1]);
  }
  const std::string filters =
      git.with_index(folder / ".git/index", folder).run({"check-attr", "-z", "--stdin", "filter"}, as_records(files));
  return contains(split(filters, '\0'), "lfs") ? std::nullopt : std::optional(files);
}

void move_checkout(const Git& git, const std::string& commit, const Path& folder, const Strings& files) {
  const Git checkout = git.with_index(folder / ".git/index", folder);
  checkout.run({"read-tree", "--reset", commit});
  for (const std::string& name : files) {
    if (!is_folder(folder / name) || std::filesystem::is_symlink(folder / name)) remove_tree(folder / name);
    remove_empty_folders_above(folder, name);
  }
  const Strings all = checkout.list({"ls-files", "-z"});
  const Strings kept = filtered(files, [&](const std::string& name) { return std::ranges::binary_search(all, name); });
  checkout.run({"checkout-index", "--force", "--index", "-z", "--stdin"}, as_records(kept));
  write_file(folder / ".git/HEAD", commit + '\n');
}

}  // namespace furlong
