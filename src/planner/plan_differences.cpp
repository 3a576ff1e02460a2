#include "planner/plan_differences.hpp"

#include <set>
#include "provenance/programs.hpp"
#include "provenance/used_files.hpp"

namespace furlong {
namespace {

/// The words of its command that name what runs: a program, or an interpreter's script.
Strings programs_of(const Cell& cell) {
  Command command = cell.commands().run;
  Strings programs;
  for (const Strings& words : measured_pipeline(command)) {
    const auto script =
        std::find_if(words.begin() + 1, words.end(), [](const std::string& word) { return !word.starts_with('-'); });
    programs.push_back(is_interpreter(words.front()) && script != words.end() ? *script : words.front());
  }
  return programs;
}

/// What the campaign takes from the working tree for every revision, as absolute globs.
Strings declared_as_shared(const Plan& plan) {
  std::set<std::string> globs;
  const auto add_file = [&](const Path& file) { globs.insert(escape_each(real_path(file).native(), "*?[\\")); };
  std::ranges::for_each(plan.campaign().other_files(), add_file);
  for (const Cell& cell : plan.groups() | std::views::join) {
    const Strings programs = programs_of(cell);
    for (const AxisValue* value : cell.values()) {
      for (const Path& file : value != nullptr ? value->files : std::vector<Path>{}) {
        if (!contains(programs, file.native())) add_file(file);
      }
    }
    for (const Template& entry : cell.benchmark().depends) {
      if (entry.uses("here")) globs.insert(real_path(cell.resolve(entry).text()));
    }
  }
  return listed(globs);
}

/// The paths that its commands name, as they would be in the working tree, each with whether it is that very copy.
std::map<std::string, bool> named_paths(const Plan& plan) {
  std::map<std::string, bool> paths;
  for (const Cell& cell : plan.groups() | std::views::join) {
    const Commands commands = cell.commands();
    for (const Command* command : commands.all()) {
      if (commands.build && command == &*commands.build) continue;
      const Command placed =
          command->bind(Keys{{"source", cell.benchmark().source.lexically_relative(command->folder())}});
      for (const std::string& word : path_words(placed.script.text()))
        paths[real_path(placed.folder() / word)] |= word.starts_with('/') || commands.is_for_whole_group(*command);
    }
  }
  return paths;
}

}  // namespace

Differences differences_in(const Plan& plan, const Builds& builds) {
  const Campaign& campaign = plan.campaign();
  const Strings shared = declared_as_shared(plan);
  std::set<std::string> ignored;
  for (const Cell& cell : plan.groups() | std::views::join) {
    for (const std::string& glob : cell.ignored_files()) ignored.insert(real_path(glob));
  }
  const std::map<std::string, bool> named = named_paths(plan);
  Strings own_scripts;
  Strings shared_files = builds.hidden_by_overlay(plan.groups().front().front(), plan.groups().front().back());
  Strings passed = shared;
  append(passed, ignored);
  const auto passes = [&](const Path& file, bool is_added) {
    const auto name = named.find(file);
    // A new script has no other version, and neither have the new files beside it.
    const bool is_new_script = is_added && std::ranges::any_of(named, [&](const auto& each) {
                                 return each.second && Path(each.first).parent_path() == file.parent_path();
                               });
    const std::string shown = file.lexically_relative(real_path(campaign.benchmarks.front().folder));
    if (is_ignored(shared, file) && !is_added) add_once(shared_files, shown);
    if (name != named.end() && !name->second && !is_added) add_once(own_scripts, shown);
    return is_new_script || is_ignored(passed, file);
  };
  Differences differences = builds.differences(passed, passes, [&](const Path& file) { return named.contains(file); });
  differences.remarks = campaign.against_base.changes;
  differences.new_cells = campaign.against_base.new_cells;
  differences.has_new_campaign = campaign.against_base.is_new;
  if (!shared_files.empty()) {
    differences.remarks.push_back(
        fmt::format("The change edits {}, and both sides used the working tree's.", join_some(shared_files, 5)));
  }
  differences.scripts = own_scripts;
  return differences;
}

}  // namespace furlong
