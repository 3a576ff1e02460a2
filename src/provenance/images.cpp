#include "provenance/images.hpp"

#include "base/hash.hpp"
#include "process/digests.hpp"
#include "process/process_spec.hpp"
#include "process/tool.hpp"

namespace furlong {
namespace {

const std::string on_disk = "image ";

std::string engine_of(const std::string& word) {
  static const Strings engines{"docker", "podman", "nerdctl", "apptainer", "singularity"};
  const std::string name = Path(word).filename();
  return contains(engines, name) ? name : "";
}

/// The word `run` or its like, after an engine.
Strings::const_iterator verb_in(const Strings& words) {
  const auto engine = std::ranges::find_if(words, [](const std::string& word) { return !engine_of(word).empty(); });
  return std::find_if(engine, words.end(), [](const std::string& word) {
    return word == "run" || word == "exec" || word == "create" || word == "start";
  });
}

/// Links are not followed, since they are meant for the inside.
std::string identity_of_folder(const Path& folder) {
  namespace fs = std::filesystem;
  Strings lines;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
       !error && entry != end; entry.increment(error)) {
    lines.push_back(entry->path().native().substr(folder.native().size()) + '\0' +
                    (entry->is_symlink() ? fs::read_symlink(*entry).native() : content_digest(*entry)));
  }
  std::ranges::sort(lines);
  return digest(join(lines, "\n"));
}

}  // namespace

bool starts_container(const Strings& words) { return verb_in(words) != words.end(); }

std::string image_at(const Path& path) { return on_disk + absolute_path(path).native(); }

bool is_on_disk(const std::string& name) { return name.starts_with(on_disk); }

std::string with_path(const std::string& name, const std::function<std::string(const std::string&)>& change) {
  return is_on_disk(name) ? on_disk + change(name.substr(on_disk.size())) : name;
}

bool has_distant_image(const Command& command) {
  return command.wrappers.size() > 1 || (command.is_wrapped() && !command.wrappers.front().prefix.empty());
}

std::string container_of(const Command& command) {
  if (!command.is_wrapped() || has_distant_image(command)) return {};
  const Wrapper wrapper = with_environment(command).wrappers.front();
  if (wrapper.is_host() || wrapper.program == "apptainer") return {};
  return fmt::format("{} container {}", wrapper.engine(), wrapper.target.text());
}

Strings images_in(const Strings& words, const Path& folder) {
  const auto verb = verb_in(words);
  if (verb == words.end()) return {};
  std::string engine;
  for (auto word = words.begin(); engine.empty(); ++word) engine = engine_of(*word);
  Strings images;
  for (auto word = verb + 1; word != words.end(); ++word) {
    if (word->empty() || word->starts_with('-') || has_text(*word, "=")) continue;
    const Path path = folder / *word;
    if (engine == "apptainer" || engine == "singularity" || *(word - 1) == "--rootfs") {
      if (word->ends_with(".sif") || is_folder(path / ".singularity.d") || *(word - 1) == "--rootfs")
        images.push_back(image_at(path));
    } else if (!word->starts_with('/') && !word->starts_with('.')) {
      images.push_back(
          fmt::format("{} {} {}", engine, *verb == "exec" || *verb == "start" ? "container" : "image", *word));
    }
    if (!(word - 1)->starts_with('-') || has_text(*(word - 1), "=")) break;  // it was no option's value
  }
  return images;
}

std::string image_identity(const std::string& name) {
  if (is_on_disk(name)) {
    const Path path = name.substr(on_disk.size());
    return is_folder(path) ? identity_of_folder(path) : content_digest(path);
  }
  const std::vector<std::string_view> parts = split(name, ' ');
  const std::string engine(parts[0]);
  if (parts.size() != 3 || find_program(engine, {}).empty()) return {};
  const ToolAnswer answer =
      run_tool({.arguments = {engine, std::string(parts[1]), "inspect", "--format",
                              parts[1] == "image" ? "{{.Id}}" : "{{.Image}}", std::string(parts[2])},
                .timeout = 600});
  return answer ? answer.line() : "";
}

}  // namespace furlong
