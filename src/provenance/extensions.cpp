#include "provenance/extensions.hpp"

#include "provenance/compiled.hpp"
#include "provenance/packages.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

std::string module_of(const Path& file) {
  const std::string name = file.filename();
  return name.substr(0, name.find('.'));
}

/// The words on the lines that import the module: its name, and those of what is taken from it.
Strings words_of_imports(std::string text, const std::string& module) {
  Strings all;
  if (!has_text(text, module)) return all;
  std::ranges::replace_if(text, [](char c) { return !is_word(c) && c != '\n'; }, ' ');
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = split(trim(line), ' ');
    if ((words.front() != "import" && words.front() != "from") || !contains(words, module)) continue;
    for (const std::string_view word : words) {
      if (!contains(Strings{"", "from", "import", "as"}, word)) add_once(all, std::string(word));
    }
  }
  return all;
}

/// Whether a line that only one version of a module has names the extension, or something that it gives.
bool changes_use_of(const std::string& extension, const std::string& before, const std::string& after) {
  const Strings words = words_of_imports(before + '\n' + after, extension);
  const auto has_line_of_its_own = [&](const std::string& text, const std::string& other) {
    return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
      const auto is_named = [&](const std::string& word) { return has_text(line.substr(0, line.find('#')), word); };
      return std::ranges::any_of(words, is_named) && !has_text(other, line);
    });
  };
  return has_line_of_its_own(before, after) || has_line_of_its_own(after, before);
}

bool is_imported_in_vain(const Differences& differences, const JointUse& use, const std::string& extension) {
  if (use.has_own_named(module_of(extension) + ".*")) return false;
  if (is_python_extension(extension) && std::ranges::none_of(use.unmet, may_shape_compiled_code)) return false;
  // It may be a part of another.
  if ((contains(differences.built_from, extension) || !differences.versions.contains(extension)) &&
      !is_python_extension(extension) && use.has_own_named("*.so"))
    return false;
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
    if (is_package(folder /= part)) return {part};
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

void add_importers(Differences& differences, const Path& base, const Path& checkout, const std::string& changed) {
  const auto add = [&](const Path& extension, const Path& folder) {
    if (!differences.importers.try_emplace(extension).second) return;
    for (const std::string& file : list_files(checkout / folder)) {
      const Path module = folder / file;
      if (file.ends_with(".py") && split_at_packages(checkout / module).first.empty() &&
          !words_of_imports(read_if_possible(checkout / module), module_of(extension)).empty())
        differences.importers[extension].push_back(module);
    }
  };
  if (is_python_extension(changed)) return add(changed, {});
  // A source tells the name of a module only within its package.
  const Path folder = Path(changed).parent_path();
  const bool is_module = changed.ends_with(".py");
  if ((!is_module && !may_shape_compiled_code(changed)) || !path_exists(checkout / folder / "__init__.py")) return;
  const Strings sources{"*.c", "*.cc", "*.cpp", "*.pyx"};
  if (any_glob_match(sources, changed)) return add(changed, folder);
  for (const std::string& file : list_files(checkout / folder, 1)) {
    if (!any_glob_match(sources, file) ||
        (is_module &&
         !changes_use_of(module_of(file), read_if_possible(base / changed), read_if_possible(checkout / changed))))
      continue;
    add(folder / file, folder);
    if (is_module) add_once(differences.importers[folder / file], changed);
  }
}

Strings missing_extensions(const Differences& differences, const JointUse& use) {
  Strings missing = filtered(differences.only_built_by_hand,
                             [&](const std::string& file) { return is_missed(differences, use, file); });
  for (const std::string& extension : std::views::keys(differences.importers)) {
    const bool is_named = contains(mapped(missing, module_of), module_of(extension));
    if (!is_named && is_imported_in_vain(differences, use, extension)) missing.push_back(extension);
  }
  return missing;
}

}  // namespace furlong
