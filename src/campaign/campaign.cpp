#include "campaign/campaign.hpp"

namespace furlong {

const std::vector<std::pair<std::string, Commands::Member>>& Commands::others() {
  static const std::vector<std::pair<std::string, Member>> members{
      {"build", &Commands::build},       {"setup", &Commands::setup},           {"prepare", &Commands::prepare},
      {"conclude", &Commands::conclude}, {"cleanup", &Commands::cleanup},       {"service", &Commands::service},
      {"ready", &Commands::ready},       {"on-failure", &Commands::on_failure}, {"verify", &Commands::verify}};
  return members;
}

std::vector<const Command*> Commands::all() const {
  std::vector<const Command*> commands{&run};
  for (const auto& [name, member] : others()) {
    if (const std::optional<Command>& command = this->*member) commands.push_back(&*command);
  }
  return commands;
}

Commands Commands::transformed(const std::function<Command(const Command&)>& change) const {
  Commands result{change(run)};
  for (const auto& [name, member] : others()) {
    if (const std::optional<Command>& command = this->*member) result.*member = change(*command);
  }
  return result;
}

std::optional<size_t> Benchmark::axis_index(std::string_view axis) const {
  const auto found = std::ranges::find(axes, axis, &Axis::name);
  if (found == axes.end()) return std::nullopt;
  return static_cast<size_t>(found - axes.begin());
}

Strings Benchmark::axis_names() const { return mapped(axes, &Axis::name); }

void Benchmark::judge_by(Measure measure, const Strings& also_judged) {
  if (measure == Measure::wall && also_judged.empty()) return;
  if (measure != Measure::wall && commands.run.is_wrapped()) {
    fail(commands.run.script.place(),
         "the measure '{}' needs the command's own processes, which are behind {}; start furlong there, or use 'wall'",
         measure_name(measure), commands.run.wrapper());
  }
  if (measure == Measure::duet && commands.service) {
    fail(commands.run.script.place(),
         "the measure 'duet' sees only the command, and not the work of its service; use 'wall'");
  }
  ReaderConfig config = *reader_config;
  config.metrics = config.metrics.measured_by(measure).with_judged(also_judged);
  // It is worked out when a run is read, so stored runs are read again.
  if (config.metrics.find(cpu_time) != nullptr && reader_config->metrics.find(cpu_time) == nullptr)
    config.digest += ' ' + cpu_time;
  reader_config = std::make_shared<const ReaderConfig>(std::move(config));
}

void Benchmark::require_same_output(const Place& place) {
  if (reader_config->reads_standard_output()) {
    fail(place,
         "the output of '{}' holds the numbers that are read, so it cannot stay the same; check it with 'verify', or "
         "read them 'from' stderr or a file",
         name);
  }
  if (compare.empty() && !axes.empty())
    fail(place,
         "'same-output' is for variants, and '{}' compares none; name an axis under 'compare', or use 'furlong diff'",
         name);
  settings.needs_same_output = true;
  if (settings.output.mode != OutputMode::keep) policy.warmup = std::max(policy.warmup, 1);
}

BenchmarkInfo Benchmark::definition() const {
  Strings keys = reader_config->declared_keys();
  for (std::string& key : keys) {
    if (axis_index(key)) key.insert(0, "log.");
  }
  BenchmarkInfo result{name, reader_config->metrics, compare, baseline, keys, false, notes, policy};
  result.accept_rules = accept_rules;
  result.needs_same_output = settings.needs_same_output;
  constexpr size_t most_values_with_fields = 1000;  // as each command that opens the results reads them all
  for (const Axis& axis : axes) {
    if (axis.holds_revisions()) {
      result.axis_of_revisions = axis.name;
      result.is_in_commit_order = axis.values.back().revision->is_of_series;
    }
    if (axis.values.size() > most_values_with_fields || axis.holds_revisions()) continue;
    for (const AxisValue& value : axis.values) {
      const Keys fields = value.fields.without({"name", "value"});
      if (!fields.empty() && value.files.empty()) result.fields[axis.name][value.name] = fields;
    }
  }
  if (commands.run.is_wrapped() && reader_config->metrics.describe(wall_time).shown) {
    result.notes.push_back(
        fmt::format("wall_time includes the start of {}, behind which CPU time and memory are not measured.",
                    commands.run.wrapper()));
  }
  if (reader_config->metrics.measure() == Measure::duet) {
    result.notes.emplace_back(
        "The variants of each round ran at once on one core, so only cpu_time is judged. It does not see waiting, or "
        "work spread over cores.");
  }
  return result;
}

std::vector<Path> Campaign::other_files() const {
  std::vector<Path> files = list_files;
  for (const Benchmark& benchmark : benchmarks) {
    for (const Node& reader : benchmark.reader_config->files.items)
      add_once(files, absolute_path(benchmark.folder / reader.name));
  }
  return files;
}

}  // namespace furlong
