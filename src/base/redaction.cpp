#include "base/redaction.hpp"

#include <unistd.h>
#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "base/secrets.hpp"

namespace furlong {
namespace {

/// A part of a text that is replaced.
struct PrivatePart {
  size_t begin = 0;
  size_t end = 0;
  const std::string* stand_in = nullptr;
  bool is_folder = false;
};
using PrivateParts = std::vector<PrivatePart>;

/// The letters and digits of a text, with their places. Quoting, escaping and wrapping leave them as they are.
struct Skeleton {
  explicit Skeleton(std::string_view text) {
    const auto is_hex = [&](size_t at) { return at < text.size() && is_one_of(text[at], "0123456789ABCDEF"); };
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '%' && is_hex(at + 1) && is_hex(at + 2)) {
        at += 2;
      } else if (is_letter(text[at]) || is_digit(text[at])) {
        letters += text[at];
        places.push_back(at);
      }
    }
  }

  std::string letters;
  std::vector<size_t> places;
};

/// Finds secrets whole, in another spelling, or cut short, as in a line of a log that was too long to quote.
class SecretFinder {
 public:
  void add(const std::string& secret, const std::string& stand_in) {
    const auto [entry, is_new] = whole_.try_emplace(secret, stand_in);
    const std::string letters = Skeleton(secret).letters;
    if (!is_new || is_commonplace(letters)) return;
    const size_t size = std::min(letters.size(), piece_size);
    for (size_t at = 0; at + size <= letters.size(); ++at) {
      pieces_[letters.substr(at, start_size)].emplace_back(letters.substr(at, size), &entry->second);
    }
  }

  void find(std::string_view text, PrivateParts& parts) const {
    for (const auto& [secret, stand_in] : whole_) {
      for (size_t at = text.find(secret); at != text.npos; at = text.find(secret, at + 1)) {
        parts.push_back({at, at + secret.size(), &stand_in});
      }
    }
    if (pieces_.empty() || text.size() < start_size) return;
    const Skeleton skeleton(text);
    for (size_t at = 0; at + start_size <= skeleton.letters.size(); ++at) {
      const auto candidates = pieces_.find(skeleton.letters.substr(at, start_size));
      if (candidates == pieces_.end()) continue;
      for (const auto& [piece, stand_in] : candidates->second) {
        if (skeleton.letters.compare(at, piece.size(), piece) != 0) continue;
        parts.push_back({skeleton.places[at], skeleton.places[at + piece.size() - 1] + 1, stand_in});
      }
    }
  }

 private:
  /// So many letters of a secret in a row are no chance. No secret is shorter than the start of a piece.
  static constexpr size_t piece_size = 12;
  static constexpr size_t start_size = 6;

  std::map<std::string, std::string> whole_;
  std::unordered_map<std::string, std::vector<std::pair<std::string, const std::string*>>> pieces_;  ///< By start.
};

class FolderFinder {
 public:
  void add(const std::string& folder, const std::string& stand_in) {
    if (folder.size() < 2 || !folder.starts_with('/')) return;
    stand_ins_.try_emplace(folder, stand_in);
    sizes_.insert(folder.size());
  }

  /// The innermost folder wins.
  void find(std::string_view text, PrivateParts& parts) const {
    for (size_t at = text.find('/'); at != text.npos; at = text.find('/', at + 1)) {
      for (const size_t size : sizes_) {
        if (at + size > text.size() || !is_whole_path(text, at, at + size)) continue;
        const auto found = stand_ins_.find(text.substr(at, size));
        if (found == stand_ins_.end()) continue;
        parts.push_back({at, at + size, &found->second, true});
        at += size - 1;
        break;
      }
    }
  }

 private:
  static bool is_whole_path(std::string_view text, size_t begin, size_t end) {
    const auto is_in_name = [&](size_t at) { return at < text.size() && (is_word(text[at]) || text[at] == '-'); };
    if (is_in_name(end) || (text.substr(end).starts_with('.') && is_in_name(end + 1))) return false;
    // A folder at the top, such as /app, is a part of many other paths. It may follow a flag, as in -I/app.
    const bool is_at_top = text.find('/', begin + 1) >= end;
    const bool follows_flag = begin >= 2 && text[begin - 2] == '-';
    return !is_at_top || begin == 0 || follows_flag || (!is_in_name(begin - 1) && !is_one_of(text[begin - 1], ".}~"));
  }

  std::map<std::string, std::string, std::less<>> stand_ins_;
  std::set<size_t, std::greater<>> sizes_;
};

std::vector<PrivateText> secrets_within(std::string_view text) {
  std::vector<PrivateText> secrets;
  for (const std::string_view secret : evident_secrets(text)) {
    if (!is_commonplace(secret)) secrets.push_back({std::string(secret), nameless_secret});
  }
  return secrets;
}

std::vector<PrivateText> secrets_of_variable(std::string_view name, std::string_view value) {
  std::vector<PrivateText> secrets = secrets_within(value);
  if (is_secret(name, value)) secrets.push_back({std::string(trim(value)), fmt::format("${{{}}}", name)});
  return secrets;
}

/// Programs print the path that links lead to, and some escape the slashes in JSON.
std::vector<PrivateText> spellings_of_folder(const Path& folder, const std::string& stand_in) {
  std::error_code ignored;
  const std::string path = absolute_path(folder);
  const std::string in_json = replace_all(path, "/", "\\/").substr(1);
  return {{path, stand_in, true},
          {in_json, stand_in, true},
          {std::filesystem::weakly_canonical(absolute_path(folder), ignored), stand_in, true}};
}

class PrivateTexts {
 public:
  static PrivateTexts& of_process() {
    static PrivateTexts texts;
    return texts;
  }

  void add(const std::vector<PrivateText>& entries) {
    if (entries.empty()) return;
    const std::unique_lock lock(lock_);
    for (const PrivateText& entry : entries) {
      if (entry.is_folder) {
        folders_.add(entry.text, entry.stand_in);
      } else if (!entry.text.empty()) {
        secrets_.add(entry.text, entry.stand_in);
      }
    }
  }

  void find(std::string_view text, Audience audience, PrivateParts& parts) const {
    const std::shared_lock lock(lock_);
    secrets_.find(text, parts);
    if (audience == Audience::everyone) folders_.find(text, parts);
  }

 private:
  PrivateTexts() {
    // In order, so that of two names the same one is shown.
    std::map<std::string_view, std::string_view> variables(environment().begin(), environment().end());
    for (const auto& [name, value] : variables) add(secrets_of_variable(name, value));
    if (variables["HOME"].starts_with('/')) add(spellings_of_folder(variables["HOME"], "~"));
  }

  SecretFinder secrets_;
  FolderFinder folders_;
  mutable std::shared_mutex lock_;  ///< Logs are imported by several threads.
};

/// In order. Parts that overlap become one, under the stand-in of the first.
PrivateParts without_overlaps(PrivateParts parts) {
  std::ranges::stable_sort(parts, {}, &PrivatePart::begin);
  PrivateParts joined;
  for (const PrivatePart& part : parts) {
    if (joined.empty() || part.begin >= joined.back().end) {
      joined.push_back(part);
    } else {
      joined.back().end = std::max(joined.back().end, part.end);
    }
  }
  return joined;
}

}  // namespace

std::string redacted(std::string_view text, Audience audience) {
  if (audience == Audience::furlong) return std::string(text);
  PrivateParts parts;
  for (const std::string_view secret : evident_secrets(text)) {
    const auto begin = static_cast<size_t>(secret.data() - text.data());
    parts.push_back({begin, begin + secret.size(), &nameless_secret});
  }
  PrivateTexts::of_process().find(text, audience, parts);
  std::string result;
  size_t done = 0;
  for (const PrivatePart& part : without_overlaps(std::move(parts))) {
    result.append(text.substr(done, part.begin - done)).append(*part.stand_in);
    done = part.end;
  }
  return result.append(text.substr(done));
}

Keys redacted(const Keys& keys) {
  Keys result;
  for (const auto& [name, value] : keys) result.set(name, redacted(value));
  return result;
}

void keep_private(const PrivateText& entry) { PrivateTexts::of_process().add({entry}); }

void keep_folder_private(const Path& folder, const std::string& stand_in) {
  PrivateTexts::of_process().add(spellings_of_folder(folder, stand_in));
}

void keep_variable_private(const std::string& name, std::string_view value) {
  PrivateTexts::of_process().add(secrets_of_variable(name, value));
}

void keep_evident_secrets_private(std::string_view text) { PrivateTexts::of_process().add(secrets_within(text)); }

std::vector<PrivateText> private_texts_in(std::string_view text) {
  PrivateParts parts;
  PrivateTexts::of_process().find(text, Audience::everyone, parts);
  std::vector<PrivateText> found;
  for (const PrivatePart& part : without_overlaps(std::move(parts))) {
    found.push_back({std::string(text.substr(part.begin, part.end - part.begin)), *part.stand_in, part.is_folder});
  }
  return found;
}

}  // namespace furlong
