#include <cmath>
#include "base/numbers.hpp"
#include "campaign/settings.hpp"
#include "shell/words.hpp"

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
  for (const Node& member : node.items) {
    const std::string name =
        replace_all(member.name.substr(std::min(member.name.size(), member.name.find_first_not_of('-'))), "_", "-");
    std::string value = join(member.texts(), ",");
    if (name == "groups-per-task") {
      benchmark.groups_per_task = member.count(1);
      continue;
    }
    // Slurm has no units, and counts in minutes.
    const std::optional<double> seconds = name == "time" && value != "0" ? parse_duration(value) : std::nullopt;
    if (seconds) value = fmt::format("{:.0f}", std::ceil(*seconds / 60));
    const bool takes_word = name == "kill-on-invalid-dep";
    const bool is_on = !takes_word && contains(Strings{"", "true", "yes"}, lower(value));
    const bool is_off = !takes_word && contains(Strings{"false", "no"}, lower(value));
    if (is_off && name == "requeue") add_sbatch_option(benchmark, "--no-requeue", member.place);
    const std::string flag = (name.size() == 1 ? "-" : "--") + name;
    if (is_off && name == "exclusive") benchmark.exclusive = false;
    if (!is_off) {
      add_sbatch_option(benchmark, is_on ? flag : flag + (name.size() == 1 ? "" : "=") + value, member.place);
    }
  }
}

}  // namespace furlong
