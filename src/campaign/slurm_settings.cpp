#include <cmath>

#include "campaign/settings.hpp"

namespace furlong {
namespace {

void add_sbatch_option(Benchmark& benchmark, const std::string& word, const Place& place) {
  const std::string name = word.substr(0, word.find('='));
  if (contains(Strings{"--array", "--output", "--error", "--chdir", "--wrap", "--wait", "--parsable", "-a", "-o", "-e",
                       "-D", "-W", "-J"},
               name)) {
    fail(place, "furlong sets {} itself; remove it", name);
  }
  benchmark.sbatch_options.push_back(Template::plain(word, place));
}

/// One `NAME: VALUE`, whose name may have hyphens in front and underscores inside.
void parse_slurm_setting(Benchmark& benchmark, const Node& member) {
  const size_t hyphens = std::min(member.name.size(), member.name.find_first_not_of('-'));
  const std::string name = replace_all(member.name.substr(hyphens), "_", "-");
  std::string value = join(member.texts(), ",");
  if (name == "groups-per-task") {
    benchmark.groups_per_task = member.count(1);
    return;
  }
  if (name == "time" && value != "0") {
    // Slurm has no units, and counts in minutes.
    if (const std::optional<double> seconds = parse_duration(value))
      value = fmt::format("{:.0f}", std::ceil(*seconds / 60));
  }
  const bool is_short = name.size() == 1;
  const std::string flag = (is_short ? "-" : "--") + name;
  const bool takes_yes_or_no = name == "kill-on-invalid-dep";
  if (!takes_yes_or_no && contains(Strings{"", "true", "yes"}, lower(value))) {
    add_sbatch_option(benchmark, flag, member.place);
  } else if (!takes_yes_or_no && contains(Strings{"false", "no"}, lower(value))) {
    if (name == "requeue") add_sbatch_option(benchmark, "--no-requeue", member.place);
    if (name == "exclusive") benchmark.exclusive = false;
  } else {
    add_sbatch_option(benchmark, flag + (is_short ? "" : "=") + value, member.place);
  }
}

}  // namespace

void parse_slurm(Benchmark& benchmark, const Node& node) {
  if (!node.is_map()) {
    for (const Node* element : node.elements()) {
      for (const std::string& word : words_of(Template({{element->text()}}, element->place))) {
        add_sbatch_option(benchmark, word, element->place);
      }
    }
    return;
  }
  for (const Node& member : node.items) parse_slurm_setting(benchmark, member);
}

}  // namespace furlong
