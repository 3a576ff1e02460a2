#include "provenance/stand_ins.hpp"

#include "provenance/compiled.hpp"
#include "provenance/extensions.hpp"
#include "provenance/packages.hpp"
#include "provenance/places.hpp"
#include "provenance/programs.hpp"

namespace furlong {
namespace {

/// Whether a library exports most of the functions that a changed file may shape.
bool offers_functions_of(const Differences& differences, CompiledFile& library, const std::string& source) {
  constexpr size_t ample = 8;  // more than half as many are no coincidence, however many it keeps to itself
  const std::string name = library.file().filename();
  // Projects have their own versions of what the C library offers, for systems that lack it.
  if (!name.starts_with("lib") || any_glob_match({"libc.*", "libm[.-]*"}, name)) return false;
  const auto own = differences.functions.find(source);
  return own != differences.functions.end() &&
         2 * library.count_exported(own->second) > std::min(own->second.size(), ample);
}

/// The sides have their own copy of it, or run programs of their own that are not linked to it.
bool is_library_of_a_tool(const Differences& differences, const JointUse& use, const Path& file) {
  const std::string name = file.filename();
  if (!name.starts_with("lib") || !has_text(name, ".so")) return false;
  const std::string versions = name.substr(0, name.find(".so")) + ".so*";
  bool has_own_program = false;
  for (const auto& [program, libraries] : differences.libraries) {
    if (!use.has_own(program)) continue;
    has_own_program = true;
    if (std::ranges::any_of(libraries, std::bind_front(glob_match, versions))) return use.has_own_named(versions);
  }
  return has_own_program;
}

/// Finds the changed files that a shared one stands in for.
class Originals {
 public:
  Originals(const Differences& differences, const JointUse& use) : differences_(differences), use_(use) {
    for (const std::string& file : use.unmet) by_name_[Path(file).filename()].push_back(file);
    for (const std::string& file : differences.only_built_by_hand) hand_built_names_.insert(Path(file).filename());
  }

  [[nodiscard]] Strings copied_to(const std::string& path, const std::string& digest) const {
    const auto namesakes = by_name_.find(Path(path).filename());
    if (namesakes == by_name_.end() || is_bundled_with_a_tool(path)) return {};
    return filtered(namesakes->second, [&](const std::string& file) {
      // A package of Python takes its modules from its own folder, so a copy elsewhere belongs to another.
      if (use_.has_own_file(Path(file).replace_filename("__init__.py"))) return false;
      return contains(differences_.versions.at(file), digest) || is_third_version(path, file);
    });
  }

  [[nodiscard]] bool are_made_into(const std::string& path) const {
    if (is_release_for_python(path)) return true;
    if (is_library_of_a_tool(differences_, use_, path)) return false;
    CompiledFile compiled(path);
    // Many programs have namesakes, so it takes more once some code that changed was measured.
    if (use_.has_met_code())
      return !is_system_path(path) &&
             (has_namesake_among(differences_.products, path) || is_compiled_from_them(compiled));
    const std::string name = Path(path).filename();
    if (has_namesake_among(differences_.products, path)) return true;
    if (is_system_path(path)) return is_compiled_from_them(compiled);
    if (has_namesake_among(differences_.programs, path) && !is_of_package(path)) return true;
    if (use_.unmet.empty()) return false;
    if (!own_package_of(path).empty()) return !is_bundled_with_a_tool(path);
    // `cargo install` and its like leave the original behind.
    const bool has_original = hand_built_names_.contains(name) && !is_below(path, differences_.work_tree.native());
    return (has_original && is_program_or_library(path)) || is_compiled_from_them(compiled) ||
           has_their_literals(compiled);
  }

 private:
  /// Whether it opens an installed package that the project makes itself, and of which neither side used its own.
  [[nodiscard]] bool is_release_for_python(const Path& file) const {
    const Path package = file.parent_path();
    if (file.filename() != "__init__.py" || !contains(differences_.python_packages, package.filename().native()))
      return false;
    if (is_below(file.native(), differences_.work_tree.native()) && !is_of_package(file)) return false;
    const Path home = package.parent_path();
    const bool is_of_another =
        use_.shared.contains(home / "__init__.py") || home.filename().native().starts_with("python");
    return !is_of_another && !use_.has_own_named(package.filename() / file.filename());
  }

  [[nodiscard]] bool has_namesake_among(const Strings& names, const Path& file) const {
    return contains(names, file.filename().native()) && !use_.has_own_named(file.filename());
  }

  /// The name of the package of Node that holds it, if the project gives that name to what changed.
  [[nodiscard]] std::string own_package_of(const std::string& path) const {
    const std::string inside = split_at_packages(path).second;
    const auto holds_it = [&](const std::string& own) { return inside.starts_with(own + '/'); };
    const auto found = std::ranges::find_if(differences_.own_packages, holds_it);
    return found != differences_.own_packages.end() ? *found : "";
  }

  /// It has the file's place within a package, or lies in a folder like the file's.
  [[nodiscard]] bool is_third_version(const std::string& path, const std::string& file) const {
    const Path folder = Path(file).parent_path();
    if (use_.has_own_folder(folder)) return false;
    const Strings& entries = differences_.folders.at(folder);
    if (const std::string inside = split_at_packages(path).second; is_of_package(path)) {
      const std::string rest = inside.substr(own_package_of(path).size());
      return ('/' + file).ends_with(rest == inside ? '/' + inside : rest) &&
             (has_text(inside, "/") || !contains(entries, "__init__.py"));
    }
    const Path other = Path(path).parent_path();
    if (is_below(path, differences_.work_tree.native()) || is_system_path(path) ||
        folder.filename() != other.filename())
      return false;
    size_t all = 0;
    size_t alike = 0;
    for (auto sibling = use_.shared.lower_bound(other.native() + '/');
         sibling != use_.shared.end() && is_below(sibling->first, other.native()); ++sibling) {
      if (Path(sibling->first).parent_path() != other) continue;
      ++all;
      alike += contains(entries, Path(sibling->first).filename().native()) ? 1 : 0;
    }
    return alike > 1 && 2 * alike > all;
  }

  /// All that tells of a stripped program. Tools have libraries built in, so not if a side runs a program of its own.
  [[nodiscard]] bool has_their_literals(CompiledFile& compiled) const {
    const Path& path = compiled.file();
    constexpr size_t enough = 80;  // letters in all; a few short messages are common to many programs
    const auto is_run = [&](const auto& program) { return use_.has_own(program.first); };
    if (!is_program_or_library(path) || is_interpreter(path) || std::ranges::any_of(differences_.libraries, is_run))
      return false;
    std::set<std::string> folders;
    for (const Path source : use_.unmeasured) {
      if (differences_.functions.contains(source)) folders.insert(source.parent_path());
    }
    return std::ranges::any_of(folders, [&](const std::string& folder) {
      const auto is_there = [&](const std::string& text) { return compiled.lists(text); };
      return join(filtered(differences_.literals.at(folder), is_there), "").size() >= enough;
    });
  }

  /// It exports most of the functions of one of them. Or it lists one, and is named after that or the project, or lists
  /// little else.
  [[nodiscard]] bool is_compiled_from_them(CompiledFile& compiled) const {
    const std::string& path = compiled.file().native();
    const std::string name = lower(Path(path).filename().native());
    if (!name.ends_with(".a") && !is_program_or_library(path)) return false;
    const std::string stem = name.substr(0, name.find('.')).substr(name.starts_with("lib") ? 3 : 0);
    Strings beside_sources;
    for (const Path source : use_.unmeasured) {
      if (offers_functions_of(differences_, compiled, source)) return true;
      if (!contains(Strings{".c", ".cc", ".cpp"}, source.extension().native())) continue;
      const Path whole = lower((differences_.work_tree.filename() / source).native());
      const bool is_namesake =
          std::any_of(whole.begin(), whole.end(), [&](const Path& part) { return part.stem() == stem; });
      if ((!is_namesake && is_system_path(path)) || !compiled.lists(source.filename())) continue;
      if (is_namesake) return true;
      append(beside_sources, differences_.folders.at(source.parent_path()));
    }
    return !beside_sources.empty() && compiled.is_mostly_made_of(beside_sources);
  }

  const Differences& differences_;
  const JointUse& use_;
  Differences::Table by_name_;
  std::set<std::string> hand_built_names_;
};

}  // namespace

Differences::Table installed_copies(const Differences& differences, const JointUse& use) {
  const Originals originals(differences, use);
  Differences::Table copies;
  Differences::Table products;
  for (const auto& [path, digest] : use.shared) {
    if (Strings files = originals.copied_to(path, digest); !files.empty()) {
      copies[path] = std::move(files);
    } else if (originals.are_made_into(path)) {
      products[path] = use.unmeasured;
    }
  }
  for (const auto& [name, digest] : use.installed_twice) {
    if (Strings files = originals.copied_to(name, digest); !files.empty())
      copies[name.substr(name.find('/', PathNames::of_checkout.size() + 1) + 1)] = std::move(files);
  }
  return copies.empty() ? products : copies;  // a copy names the very file that changed
}

Differences::Table linked_copies(const Differences& differences, const JointUse& use) {
  Differences::Table copies;
  for (const std::string& path : std::views::keys(use.shared)) {
    if (!path.ends_with(".a")) continue;
    CompiledFile archive(path);
    for (const std::string& source : std::views::keys(differences.functions)) {
      if (offers_functions_of(differences, archive, source)) copies[path].push_back(source);
    }
  }
  return copies;
}

Strings copies_that_were_built_in(const Differences& differences, const JointUse& use) {
  return filtered(listed(std::views::keys(differences.copies_in_builds)), [&](const std::string& copy) {
    return std::ranges::any_of(differences.copies_in_builds.at(copy), [&](const Path& file) {
      const bool is_beside_own = file.has_parent_path() && use.has_own_folder(file.parent_path());
      return contains(use.unmeasured, file.native()) && !(is_beside_own && is_of_package(copy));
    });
  });
}

Strings hand_built_programs(const Differences& differences, const JointUse& use) {
  if (use.unmeasured.empty()) return {};
  const bool has_own_code = use.has_own_code();
  return filtered(differences.built_by_hand, [&](const std::string& file) {
    if (is_python_extension(file) && std::ranges::none_of(use.unmeasured, std::bind_front(may_be_made_of, file)))
      return false;
    const bool drives_own_code = has_own_code && contains(differences.drivers, file);
    return contains(differences.built_in, file) ||
           (use.shared.contains(differences.work_tree / file) && !drives_own_code);
  });
}

}  // namespace furlong
