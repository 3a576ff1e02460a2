#include "provenance/extensions.hpp"

#include "provenance/compiled.hpp"
#include "provenance/packages.hpp"
#include "provenance/used_files.hpp"

namespace furlong {
namespace {

std::string module_of(const Path& file) {
  const std::string name = file.filename();
  return name.substr(0, name.find('.'));
}

bool imports(const Path& module, const std::string& name) {
  std::string text = read_if_possible(module);
  if (!has_text(text, name)) return false;
  std::ranges::replace_if(text, [](char c) { return !is_word(c) && c != '\n'; }, ' ');
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
    const std::vector<std::string_view> words = split(trim(line), ' ');
    return (words.front() == "import" || words.front() == "from") && contains(words, name);
  });
}

bool is_concerned(const Differences& differences, const JointUse& use, const std::string& extension) {
  if (contains(differences.only_built_by_hand, extension)) {
    // Its package takes other paths with it than without. An install leaves it in a copy of the package's folder.
    const Path package = Path(extension).parent_path().filename();
    return !use.shared.contains(differences.work_tree / extension) &&
           std::ranges::any_of(std::views::keys(differences.versions), [&](const std::string& file) {
             return (package.empty() || contains(Path(file), package)) && file.ends_with(".py") &&
                    use.has_own_file(file);
           });
  }
  if (is_python_extension(extension)) return std::ranges::any_of(use.unmet, may_shape_compiled_code);
  // A source may be a part of another extension.
  const bool may_be_built = contains(differences.built_from, extension) || !differences.versions.contains(extension);
  return !may_be_built || !use.has_own_named("*.so");
}

bool is_imported_in_vain(const Differences& differences, const JointUse& use, const std::string& extension) {
  if (use.has_own_named(module_of(extension) + ".*")) return false;
  return std::ranges::any_of(differences.importers.at(extension), [&](const Path& module) {
    return use.has_own_file(module) || use.has_own_named(module.parent_path().filename() / module.filename());
  });
}

bool is_missed(const Differences& differences, const JointUse& use, const Path& built_by_hand) {
  const bool is_plain_library =
      built_by_hand.filename().native().starts_with("lib") && !is_python_extension(built_by_hand);
  if (built_by_hand.extension() != ".node" && (built_by_hand.extension() != ".so" || is_plain_library)) return false;
  if (use.shared.contains(differences.work_tree / built_by_hand)) return false;
  const bool is_beside_own = use.has_own_folder(built_by_hand.parent_path());
  CompiledFile compiled(differences.work_tree / built_by_hand);
  return std::ranges::any_of(filtered(use.unmet, may_shape_compiled_code), [&](const Path& source) {
    const bool is_namesake = module_of(built_by_hand) == module_of(source);
    const bool was_built = contains(differences.built_from, source.native());
    if (was_built && (!is_namesake || use.has_own_named(built_by_hand.filename()))) return false;
    if (is_namesake) return is_beside_own || use.has_own_folder(source.parent_path());
    // Its flags may be what changed, if nothing else was met.
    return is_beside_own &&
           ((!use.has_met_code() && differences.is_edited_source(source)) || compiled.lists(source.filename()));
  });
}

}  // namespace

bool may_be_made_of(const Path& extension, const Path& source) {
  return may_shape_compiled_code(source) || module_of(source) == module_of(extension);  // as by Cython or mypyc
}

bool is_python_extension(const Path& file) { return any_glob_match({"*.cpython-*.so", "*.abi3.so"}, file.filename()); }

Strings python_packages_made_of(const Path& checkout, const Path& file) {
  const auto is_package = [&](const Path& folder) { return path_exists(checkout / folder / "__init__.py"); };
  for (Path folder; const Path& part : file.parent_path()) {
    folder /= part;
    if (is_package(folder)) return {part};
  }
  Strings packages;
  if (!may_shape_compiled_code(file)) return packages;
  for (const Path folder : {"", "src", "lib"}) {
    std::error_code error;
    for (const Path& entry : std::filesystem::directory_iterator(checkout / folder, error)) {
      if (is_package(folder / entry.filename())) packages.push_back(entry.filename());
    }
  }
  return packages;
}

void add_importers(Differences& differences, const Path& checkout, const std::string& file) {
  const auto add = [&](const Path& extension, const Path& folder) {
    if (!differences.importers.try_emplace(extension).second) return;
    for (const std::string& name : list_files(checkout / folder)) {
      const Path module = folder / name;
      if (name.ends_with(".py") && !is_of_package(checkout / module) &&
          imports(checkout / module, module_of(extension)))
        differences.importers[extension].push_back(module);
    }
  };
  if (is_python_extension(file)) return add(file, {});
  // A source tells the name of a module only within its package.
  const Path folder = Path(file).parent_path();
  if (!may_shape_compiled_code(file) || !path_exists(checkout / folder / "__init__.py")) return;
  const Strings sources{"*.c", "*.cc", "*.cpp", "*.pyx"};
  if (any_glob_match(sources, file)) return add(file, folder);
  for (const std::string& name : list_files(checkout / folder, 1)) {
    if (any_glob_match(sources, name)) add(folder / name, folder);
  }
}

Strings missing_extensions(const Differences& differences, const JointUse& use) {
  Strings missing = filtered(differences.only_built_by_hand,
                             [&](const std::string& file) { return is_missed(differences, use, file); });
  for (const std::string& extension : std::views::keys(differences.importers)) {
    const bool is_named = contains(mapped(missing, module_of), module_of(extension));
    if (!is_named && is_concerned(differences, use, extension) && is_imported_in_vain(differences, use, extension))
      missing.push_back(extension);
  }
  std::erase_if(missing, [&](const std::string& file) {
    return is_ignored(differences.shared_by_intent, differences.work_tree / file);
  });
  return missing;
}

}  // namespace furlong
