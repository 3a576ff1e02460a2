#include "extract/log/name_pattern.hpp"

#include "base/unicode.hpp"

namespace furlong {

NamePattern::NamePattern(std::string_view pattern, const Place& place, const Keys& placeholders) {
  const std::string_view whole = pattern;
  std::string fixed;  // the start of the pattern, up to the first part that varies
  std::string varying;
  const auto add_text = [&](std::string_view text) {
    if (varying.empty()) {
      fixed += text;
    } else {
      varying += Pattern::quote(text);
      depth_ += static_cast<size_t>(std::ranges::count(text, '/'));
    }
  };
  int optional_depth = 0;
  while (!pattern.empty()) {
    size_t size = 1;
    if (pattern[0] == '{') {
      const size_t close = pattern.find('}');
      const bool is_closed = close != pattern.npos;
      size = close + 1;
      const std::string_view inside = pattern.substr(1, close - 1);
      const std::string name(inside.substr(0, inside.find('=')));
      const std::string* value = placeholders.find(inside);
      if (is_closed && value != nullptr) {
        add_text(*value);
      } else if (!is_closed || !is_identifier(name)) {
        fail(place, "cannot read '{}' in the pattern '{}'; write {{name}} or {{name=default}}", pattern, whole);
      } else if (contains(names_, name)) {
        fail(place, "{{{}}} stands twice in the pattern '{}'; write * for one of them", name, whole);
      } else {
        if (name.size() < inside.size()) defaults_.set(name, std::string(inside.substr(name.size() + 1)));
        varying += fmt::format("(?P<g{}>[^/]+?)", names_.size());
        names_.push_back(name);
      }
    } else if (pattern.starts_with("**/")) {
      varying += "(?:[^/]+/)*";
      depth_ += 64;
      size = 3;
    } else if (pattern[0] == '*') {
      varying += "[^/]*?";
    } else if (pattern[0] == '[' || pattern[0] == ']') {
      optional_depth += pattern[0] == '[' ? 1 : -1;
      if (optional_depth < 0) break;
      varying += pattern[0] == '[' ? "(?:" : ")?";
    } else {
      size = pattern[0] == '\\' && pattern.size() > 1 ? 2 : 1;
      add_text(pattern.substr(size - 1, 1));
    }
    pattern.remove_prefix(size);
  }
  if (optional_depth != 0) {
    fail(place, "the square brackets in the pattern '{}' do not pair up; write \\[ for a plain one", whole);
  }

  folder_ = fixed.substr(0, fixed.rfind('/') + 1);
  if (varying.empty()) fixed_name_ = fixed.substr(folder_.size());
  const std::string start = fixed.starts_with('/') ? "\\A" : "(?:\\A|/)";
  compiled_.emplace(valid_utf8(start + Pattern::quote(fixed) + varying + "\\z"), place);
}

std::optional<Keys> NamePattern::match(const std::string& path) const {
  const std::string text = valid_utf8(path);
  const std::optional<Pattern::Match> found = compiled_ ? compiled_->find(text) : std::nullopt;
  if (!found) return std::nullopt;
  Keys keys = defaults_;
  for (const auto& [group, value] : found->groups) {
    keys.set(names_[std::stoul(std::string(group.substr(1)))], without_shard(std::string(value)));
  }
  return keys.only(names_);
}

std::vector<std::pair<std::string, Keys>> NamePattern::files_in(const Path& root) const {
  std::vector<std::pair<std::string, Keys>> files;
  if (!fixed_name_.empty()) {
    if (file_stamp(root / fixed_name_)) files.emplace_back(fixed_name_, Keys{});
    return files;
  }
  for (const std::string& name : list_files(root, depth_)) {
    if (std::optional<Keys> keys = match(folder_ + name)) files.emplace_back(name, std::move(*keys));
  }
  return files;
}

std::string without_shard(const std::string& name) {
  static const Pattern shard(R"(-\d{5}-of-\d{5}(\.\w+)?\z)");
  return has_text(name, "-of-") ? shard.replace_all(name, "\\1") : name;
}

}  // namespace furlong
