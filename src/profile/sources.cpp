#include "profile/sources.hpp"

#include <re2/re2.h>

#include "profile/changed_lines.hpp"
#include "provenance/packages.hpp"
#include "provenance/places.hpp"

namespace furlong {

Sources::Sources(const std::vector<Path>& folders) : folders_(mapped(folders, real_path)) {}

std::optional<std::string> Sources::below_folder(const std::string& path) const {
  for (const Path& folder : folders_) {
    if (path.starts_with(folder.native() + '/')) return path.substr(folder.native().size() + 1);
  }
  return std::nullopt;
}

std::optional<std::string> Sources::with_ending_of(std::string_view path) const {
  const std::string& module = text_of("go.mod");
  for (size_t start = 0; start < path.size(); start = std::min(path.find('/', start), path.size()) + 1) {
    const bool may_start_here = start == 0 || has_text(module, fmt::format("module {}", path.substr(0, start - 1)));
    if (may_start_here && file_stamp(folders_.front() / path.substr(start))) return std::string(path.substr(start));
  }
  return std::nullopt;
}

const std::string& Sources::text_of(const std::string& file) const {
  const auto [entry, is_new] = texts_.try_emplace(file);
  for (const Path& folder : folders_) {
    if (is_new && entry->second.empty()) entry->second = read_if_possible(folder / file);
  }
  return entry->second;
}

std::string Sources::own_script(const std::string& path) const {
  if (!file_stamp(path)) return {};
  if (!is_of_package(path)) return below_folder(path).value_or(is_system_path(path) ? "" : path);
  // The build may have installed the project itself.
  for (const char* place : {"", "src/"}) {
    const std::string source = place + split_at_packages(path).second;
    if (have_same_bytes(path, folders_.front() / source)) return source;
  }
  return {};
}

Frame Sources::script_frame(const CodePlace& place) const {
  Frame frame{.name = place.symbol, .file = own_script(place.object)};
  if (frame.file.empty()) return frame;
  const auto [first, last] = place.lines;
  frame.is_own = true;
  frame.line = std::max(first, 1);
  frame.extent = {first, std::max(last, end_of_indented_block(text_of(frame.file), first))};
  frame.is_nameless = place.is_nameless;
  return frame;
}

/// A recording names no files, and a class need not lie in a file or a folder of its own name.
void Sources::find_classes() {
  static const RE2 package(R"((?m)^\s*package\s+([\w.]+))");
  static const RE2 type(R"((?m)^[\w \t@]*\b(?:class|interface|enum|record|object|trait)\s+(\w+))");
  classes_.emplace();
  for (const std::string& file : list_files(folders_.front())) {
    if (!any_glob_match({"*.java", "*.kt", "*.scala", "*.groovy"}, file)) continue;
    const std::string text = read_if_possible(folders_.front() / file);
    std::string prefix;
    if (RE2::PartialMatch(text, package, &prefix)) prefix += '.';
    const std::string stem = Path(file).stem();
    (*classes_)[prefix + stem + (file.ends_with(".kt") ? "Kt" : "")] = file;
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, type, &name);) classes_->try_emplace(prefix + name, file);
  }
}

Frame Sources::jvm_frame(const CodePlace& place) {
  if (!classes_) find_classes();
  const std::string type = place.object.substr(place.object.rfind('.') + 1);
  std::string method = place.symbol.substr(0, place.symbol.find('('));
  std::string parameters = place.symbol.substr(method.size());
  if (method.starts_with("lambda$")) {  // "lambda$parse$0" is a part of parse
    method = split(method, '$')[1];
    parameters.clear();
  }
  if (method == "<init>" || method == "new") method = type.substr(type.rfind('$') + 1);
  Frame frame{type + '.' + method};
  const auto source = classes_->find(place.object.substr(0, place.object.find('$')));
  if (source == classes_->end() || has_text(type, "$$Lambda")) return frame;
  return {frame.name, source->second, place.lines.first, true, parameters};
}

}  // namespace furlong
