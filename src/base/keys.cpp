#include "base/keys.hpp"

#include <unistd.h>
#include <utf8proc.h>
#include <cstdlib>

#include "base/error.hpp"

namespace furlong {

const std::string* Keys::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  return found == entries_.end() ? nullptr : &found->second;
}

std::string Keys::get(std::string_view name, std::string_view otherwise) const {
  const std::string* value = find(name);
  return value != nullptr ? *value : std::string(otherwise);
}

void Keys::set(std::string_view name, std::string value) {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  if (found == entries_.end()) {
    entries_.emplace_back(name, std::move(value));
  } else {
    found->second = std::move(value);
  }
}

void Keys::erase(std::string_view name) {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  if (found != entries_.end()) entries_.erase(found);
}

Keys Keys::with(const Keys& others) const {
  Keys result;
  result.entries_.reserve(size() + others.size());
  result.entries_.assign(begin(), end());
  for (const auto& [name, value] : others) result.set(name, value);
  return result;
}

Keys Keys::only(const Strings& names) const {
  Keys result;
  for (const std::string& name : names) {
    if (const std::string* value = find(name)) result.set(name, *value);
  }
  return result;
}

Keys Keys::without(const Strings& names) const {
  Keys result;
  for (const Entry& entry : entries_) {
    if (!contains(names, entry.first)) result.entries_.push_back(entry);
  }
  return result;
}

Keys Keys::shared_with(const Keys& others) const {
  Keys shared;
  for (const auto& [name, value] : entries_) {
    if (const std::string* other = others.find(name); other != nullptr && *other == value) shared.set(name, value);
  }
  return shared;
}

Strings Keys::names_unlike(const Keys& others) const {
  return filtered(with(others).names(), [&](const std::string& name) { return get(name) != others.get(name); });
}

bool Keys::includes(const Keys& others) const {
  return std::ranges::all_of(others, [this](const Entry& entry) {
    const std::string* value = find(entry.first);
    return value != nullptr && *value == entry.second;
  });
}

std::string Keys::identity() const {
  std::vector<const Entry*> sorted;
  sorted.reserve(entries_.size());
  size_t length = 0;
  for (const Entry& entry : entries_) {
    sorted.push_back(&entry);
    length += entry.first.size() + entry.second.size() + 2;
  }
  std::ranges::sort(sorted, [](const Entry* a, const Entry* b) { return a->first < b->first; });
  std::string result;
  result.reserve(length);
  const auto append = [&](const std::string& text, char end) {
    for (const char c : text) {
      if (c == '\\' || c == '=' || c == ';') result += '\\';
      result += c;
    }
    result += end;
  };
  for (const Entry* entry : sorted) {
    append(entry->first, '=');
    append(entry->second, ';');
  }
  return result;
}

std::string Keys::text() const {
  std::string result;
  for (const auto& [name, value] : entries_) {
    if (!result.empty()) result += ' ';
    result.append(name).append("=").append(value);
  }
  return result;
}

Strings Keys::names() const { return mapped(entries_, &Entry::first); }

Strings Keys::values() const { return mapped(entries_, &Entry::second); }

Keys& environment() {
  static Keys variables = [] {
    Keys found;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      const size_t sign = text.find('=');
      if (sign != text.npos) found.set(text.substr(0, sign), std::string(text.substr(sign + 1)));
    }
    return found;
  }();
  return variables;
}

Keys::Entry split_assignment(std::string_view text, std::string_view flag) {
  const size_t equals = text.find('=');
  if (equals == text.npos || equals == 0) fail("{} takes NAME=VALUE, not '{}'", flag, text);
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::string loose_spelling(const std::string& text) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  std::string loose = folded ? reinterpret_cast<const char*>(folded.get()) : text;
  std::erase_if(loose, is_space);
  if (loose.ends_with('.')) loose.pop_back();
  return loose;
}

}  // namespace furlong
