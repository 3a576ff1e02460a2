#pragma once

#include <set>

#include "provenance/mentions.hpp"

namespace furlong {

/// A folder that a run listed, with what tells whether it could have chosen another entry. Hidden entries do not count.
struct Listing {
  bool takes_all = false;           ///< It used every entry, or only their names.
  bool has_modules = false;         ///< Python looked for modules there.
  std::set<std::string> endings{};  ///< Of the entries that it used, unless only Python's look listed it.
  std::set<std::string> entries{};
  std::set<std::string> products{};

  /// As `endings` has it.
  static std::string ending_of(const std::string& entry, bool is_folder);
  static bool is_module(const std::string& entry);

  static Listing from_text(std::string_view text);
  [[nodiscard]] std::string text() const;

  struct Difference {
    bool matters = false;
    std::vector<Clue> clues{};  ///< It also matters if the inputs hold one of these.
  };
  /// Takes the entries that the folder has now.
  Difference update(const Path& folder);
};

}  // namespace furlong
