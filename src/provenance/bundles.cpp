#include "provenance/bundles.hpp"

namespace furlong {
namespace {

/// The parent of the nearest folder above the file that has one of these names.
std::optional<std::string> project_above(const std::string& file, const Strings& folders) {
  for (Path above = Path(file).parent_path(); !above.empty(); above = above.parent_path()) {
    if (contains(folders, above.filename().native())) return above.parent_path();
  }
  return std::nullopt;
}

/// A bundle may be minified beyond recognition, so this goes by the folders that projects keep them in.
bool is_made_of(const std::string& script, const std::string& source) {
  const std::optional<std::string> project = project_above(source, {"src", "lib"});
  if (project && project == project_above(script, {"dist"})) return true;
  const bool is_translated = any_glob_match({"*.ts", "*.tsx", "*.coffee"}, source);
  return is_translated && Path(source).stem() == Path(script).stem() &&
         project == project_above(script, {"src", "lib"});
}

}  // namespace

Strings stale_bundles(const Differences& differences, const JointUse& use) {
  if (use.has_met_code()) return {};
  const Strings sources = filtered(use.unmet, [&](const std::string& file) {
    return any_glob_match({"*.js", "*.mjs", "*.jsx", "*.ts", "*.tsx", "*.coffee"}, file) &&
           !any_glob_match({"*.d.ts", "*.test.*", "*.spec.*", "*/__tests__/*"}, file) &&
           !contains(differences.may_be_built, file) &&
           (!file.ends_with(".js") || !use.has_own_folder(Path(file).parent_path()));
  });
  return filtered(use.own_files(), [&](const std::string& script) {
    return any_glob_match({"*.js", "*.mjs", "*.cjs"}, script) && !has_text(script, "node_modules/") &&
           std::ranges::any_of(sources, std::bind_front(is_made_of, script));
  });
}

}  // namespace furlong
