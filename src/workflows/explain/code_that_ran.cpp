#include "workflows/explain/code_that_ran.hpp"

#include "builds/slot.hpp"
#include "gate/checks.hpp"
#include "profile/runtimes.hpp"
#include "provenance/packages.hpp"
#include "provenance/programs.hpp"

namespace furlong {

CodeThatRan::CodeThatRan(const CellSummary& cell, const PathNames& names, const std::vector<Path>& folders) {
  const auto folder_of = [&](const Path& file) {
    return std::ranges::find_if(folders,
                                [&](const Path& each) { return is_below(file.native(), real_path(each).native()); });
  };
  Strings shells;
  std::vector<Path> compiled;
  bool has_script = false;
  for (const auto& [name, entry] : files_of(cell)) {
    if (!was_used(entry)) continue;
    const Path file = real_path(names.path_of(name));
    const auto folder = folder_of(file);
    has_script |=
        folder != folders.end() && (file.extension() == ".sh" || is_program_or_library(file)) && !is_compiled(file);
    if (!is_program_or_library(file) || !is_compiled(file)) continue;
    // An interpreter that the project builds is the code to be measured.
    const bool is_built = folder != folders.end() && !is_installed_below(*folder, file);
    const std::string program = file.filename();
    if (is_built || !(is_interpreter(program) || contains(Strings{"dotnet", "R", "beam.smp", "pwsh"}, program))) {
      if (folder != folders.end() || !(is_system_path(file.native()) || is_of_package(file))) compiled.push_back(file);
      continue;
    }
    add_once(installations, file.parent_path().parent_path());
    if (program == "java") java = file;
    if (RuntimeProfilers::can_profile(file)) {
      may_have_runtime = true;
    } else {
      add_once(program.ends_with("sh") && program != "tclsh" ? shells : opaque, Path(name).filename());
    }
  }
  may_have_machine_code = std::ranges::any_of(compiled, [&](const Path& file) {
    return folder_of(file) != folders.end() || std::ranges::none_of(installations, [&](const Path& each) {
             return is_below(file.native(), each.native());
           });
  });
  // Most shells only start the programs that do the work.
  if (opaque.empty() && has_script && !may_have_machine_code && !may_have_runtime) opaque = shells;
  if (cell.last_shown().context->observation.method != Observation::Method::observed)
    may_have_runtime = may_have_machine_code = true;
}

}  // namespace furlong
