// Third-party packages of Python and Node, and the lists that ask for them.

#pragma once

#include <map>
#include "base/files.hpp"

namespace furlong {

/// The folder that package managers fill, and what follows it. The first is empty for any other file.
std::pair<std::string, std::string> split_at_packages(const std::string& path);
inline bool is_of_package(const std::string& path) { return !split_at_packages(path).first.empty(); }
/// Whether it belongs to a package or an environment that was installed below the folder.
bool is_installed_below(const Path& folder, const Path& file);
/// As npm has its own copies of the packages that it needs, whatever the project asks for.
bool is_bundled_with_a_tool(const std::string& path);

/// Whether it is a lock file, or a list of requirements.
bool lists_packages(const std::string& file);
/// The words of the entries that not all these versions of such a list have. Some of them name packages.
Strings words_of_changed_entries(const Strings& versions);
/// Those of the words that name a package to which one of the files belongs.
Strings packages_that_differ(const Strings& files, const std::map<std::string, Strings>& words);

}  // namespace furlong
