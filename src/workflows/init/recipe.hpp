#pragma once

#include "base/keys.hpp"
#include "workflows/init/project_files.hpp"

namespace furlong {

/// How to measure one project. Its commands find the project's code from the folder that they run in.
struct Recipe {
  /// What the project offers to be measured, the best first.
  enum class Work : std::uint8_t { benchmarks, tests, program, nothing };
  struct Run {
    std::string name;
    std::string command;
    std::string read{};  ///< As YAML.
  };

  Work work = Work::nothing;
  std::string build{};
  Keys env{};
  std::vector<Run> runs{};  ///< With `Work::nothing`, one that the user has yet to write.
  Strings overlay{};
};

struct ProjectKind {
  std::string name;
  Strings manifests;
  Recipe (*recipe_for)(const ProjectFiles&);
};

const std::vector<ProjectKind>& project_kinds();

/// A campaign with comments, and a sentence on what it measures.
struct ProjectCampaign {
  std::string text;
  std::string summary;
};

/// Of the named kind, or else of that which has the most to measure. Absent if the folder is no such project.
std::optional<ProjectCampaign> project_campaign(const Path& folder, const std::string& kind);

}  // namespace furlong
