#include "provenance/places.hpp"

#include <unistd.h>
#include <array>

namespace furlong {
namespace {

bool is_below_any(std::string_view path, std::initializer_list<std::string_view> folders) {
  return std::ranges::any_of(folders, [&](std::string_view folder) { return is_below(path, folder); });
}

/// The kernel's own files, those of the login, clocks, and the tables for looking up names.
bool is_bookkeeping_of_system(std::string_view path) {
  if (is_below_any(path, {"/dev/shm", "/run/media", "/run/host"})) return false;
  return is_below_any(
             path, {"/proc", "/sys", "/dev", "/run", "/var/run", "/var/lib/sss", "/etc/localtime", "/etc/timezone",
                    "/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/passwd", "/etc/shadow", "/etc/group", "/etc/hosts",
                    "/etc/hostname", "/etc/machine-id", "/etc/resolv.conf", "/etc/nsswitch.conf"}) ||
         has_text(path, "/.ssh/") || path.starts_with("/tmp/hsperfdata_");  // every JVM reads those of all others
}

}  // namespace

bool is_below(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool is_system_path(std::string_view path) {
  return !is_below(path, "/usr/local") &&
         is_below_any(path, {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/proc", "/sys", "/dev"});
}

bool is_safe_to_share(std::string_view name) {
  static const Strings names = split_list(
      "huggingface,torch,llama.cpp,whisper,pip,pypoetry,uv,npm,yarn,pnpm,node,deno,ms-playwright,ccache,sccache,cargo,"
      "go-build,bazel,gradle,triton,nv");
  return contains(names, name);
}

bool is_prose(std::string_view name) {
  static const Strings globs =
      split_list("*.md,*.rst,*.adoc,README,README.txt,LICENSE*,COPYING,CHANGELOG,NEWS,NOTES,TODO,AUTHORS");
  return any_glob_match(globs, std::string(name));
}

bool has_ending_of_code(const Path& file) {
  static const Strings endings = split_list(".o,.a,.so,.node,.wasm,.jar,.class,.js,.mjs,.cjs,.py");
  return contains(endings, file.extension().native());
}

bool is_program_or_library(const Path& file) {
  const std::string name = file.filename();
  const bool is_library = name.ends_with(".so") || has_text(name, ".so.") || name.ends_with(".jar");
  return file_stamp(file) && (is_library || access(file.c_str(), X_OK) == 0);
}

Path real_path(const Path& path) {
  std::error_code error;
  Path real = std::filesystem::weakly_canonical(path, error);
  return error ? path : real;
}

PathNames::PathNames(const ProjectFolders& project, const Path& results)
    : campaign_(real_path(project.campaign)),
      file_(project.file),
      results_(results.empty() ? results : absolute_path(results)) {
  add(project.root, real_path(project.root).lexically_relative(campaign_));
  add(project.campaign, ".");
  // Results may be kept in the project's own folder, or above it.
  if (!is_above(results_)) add(results_, of_results);
}

void PathNames::add(const Path& folder, const std::string& name) {
  if (folder.empty()) return;
  folders_.emplace(folders_.begin(), folder, name);
  if (const Path real = real_path(folder); real != folder) folders_.emplace(folders_.begin(), real, name);
}

PathNames PathNames::in_slot(const Path& slot) const {
  PathNames names = *this;
  names.slot_ = slot;
  if (!slot.empty()) names.objects_ = real_path(slot.parent_path() / "objects");
  if (!slot.empty()) names.cache_ = real_path(slot.parent_path());
  names.add(slot, of_checkout);
  return names;
}

std::string PathNames::name_of(const std::string& path) const {
  for (const auto& [folder, name] : folders_) {
    if (!is_below(path, folder)) continue;
    return name == "." && path != folder ? path.substr(folder.size() + 1) : name + path.substr(folder.size());
  }
  return path;
}

std::string PathNames::path_of(const std::string& name) const {
  if (name.starts_with('/')) return name;
  if (is_below(name, of_results)) return results_ + name.substr(of_results.size());
  if (is_below(name, of_checkout)) return slot_.empty() ? "" : slot_ + name.substr(of_checkout.size());
  return name.starts_with('.') ? absolute_path(campaign_ / name).native() : campaign_.native() + '/' + name;
}

bool PathNames::counts(const std::string& path) const {
  // Python looks at the source of each of these.
  if (has_text(path, "/__pycache__")) return false;
  const std::string name = name_of(path);
  // A revision is known by its files, and git in its checkout borrows the objects of the repository and of the cache.
  const bool is_of_own_git = has_text(path, "/.git/") && (campaign_.empty() || is_below(name, of_checkout));
  if (!slot_.empty() && (is_of_own_git || is_below(path, objects_))) return false;
  // Bundlers list every folder above the project, and these gain an entry with each build.
  if (!cache_.empty() && (path == cache_ || path == Path(cache_).parent_path())) return false;
  if (name.starts_with('/')) return !is_bookkeeping_of_system(name);
  if (is_below(name, of_results)) return is_below(name, of_results + "/builds");
  // A command that only asks which commit it is at must not be repeated for every commit.
  const size_t start = name.find_first_not_of("./");
  return start == 0 || start == name.npos || !is_below(std::string_view(name).substr(start - 1), ".git");
}

bool PathNames::is_for_people(const std::string& path) const {
  return is_prose(std::string_view(path).substr(path.rfind('/') + 1)) ||
         (path.ends_with(file_) && name_of(path) == file_);
}

bool PathNames::is_in_cache(const std::string& path) const { return is_below(path, cache_); }

bool PathNames::is_above(const std::string& folder) const {
  return folder == "/" || is_below(campaign_.native(), folder);
}

}  // namespace furlong
