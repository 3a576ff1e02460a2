// From the settings in a campaign file to benchmarks.

#include "base/redaction.hpp"
#include "campaign/settings.hpp"

namespace furlong {
namespace {

const Strings benchmark_settings{"matrix",     "exclude",   "include",    "vars",         "run",      "env",
                                 "dir",        "shell",     "inside",     "build",        "setup",    "cleanup",
                                 "prepare",    "conclude",  "read",       "metrics",      "failures", "compare",
                                 "baseline",   "rounds",    "warmup",     "timeout",      "retries",  "cooldown",
                                 "max-rounds", "threshold", "depends",    "output-limit", "service",  "slurm",
                                 "measure",    "where",     "on-failure", "accept",       "verify",   "same-output"};
const Strings campaign_settings{"benchmarks", "budget", "report", "diff", "stop-after", "overlay"};

void parse_cooldown(Cooldown& cooldown, const Node& node) {
  if (!node.is_map()) {
    if (parse_unit(parse_quantity(node.text()).unit).over == "C")
      fail(node.place, "to wait for a temperature, write 'cooldown: {{below: {}}}'", node.text());
    cooldown.seconds = node.duration();
    return;
  }
  node.allow({"below", "timeout"});
  const Node& below = node.at("below");
  const Quantity degrees = parse_quantity(below.text());
  if (degrees.kind != Quantity::Kind::number || !contains(Strings{"", "C", "°C"}, degrees.unit) || degrees.value <= 0)
    fail(below.place, "'below' must be in degrees Celsius, such as 55C, not '{}'", below.text());
  const Node* timeout = given(node, "timeout");
  cooldown = {timeout != nullptr ? timeout->duration() : 300, degrees.value};
}

void parse_policy(Benchmark& benchmark, const Node& settings) {
  RoundSettings& policy = benchmark.policy;
  if (const Node* node = given(settings, "rounds")) {
    if (lower(node->text()) != "auto" && !parse_integer(node->text())) {
      fail(node->place, "'rounds' must be a number or auto, not '{}'", node->text());
    }
    policy.rounds = lower(node->text()) == "auto" ? RoundSettings::automatic : std::optional(node->count(1));
  }
  // Under those measures the warm-up also shows whether the count repeats, or whether the command suits a duet.
  policy.warmup = policy.is_auto() || spoils_the_clock(benchmark.reader_config->metrics.measure()) ? 1 : 0;
  if (const Node* node = given(settings, "warmup")) policy.warmup = node->count();
  if (const Node* node = given(settings, "max-rounds")) policy.limit_rounds(node->count(1));
  if (const Node* node = given(settings, "retries")) policy.retries = node->count();
  if (const Node* node = given(settings, "cooldown")) parse_cooldown(benchmark.settings.cooldown, *node);
  if (const Node* node = given(settings, "output-limit")) {
    const Quantity size = parse_quantity(node->text());
    const std::optional<double> bytes = convert(size.value, size.unit, "B");
    if (!bytes || *bytes < 1 || *bytes > 1e18) {
      fail(node->place, "'output-limit' must be a size such as 500MB or 2GiB, not '{}'", node->text());
    }
    benchmark.settings.output_limit = static_cast<int64_t>(*bytes);
  }
}

Keys parse_variables(const Node& settings, const Keys& from_flags) {
  Keys variables;
  if (const Node* node = given(settings, "vars")) {
    for (const Node& variable : node->members()) {
      check_new_name(variable.name, variable.name_place);
      if (variable.is_null() && !from_flags.has(variable.name)) {
        fail(variable.name_place, "the variable '{0}' has no value; give it with --set {0}=VALUE", variable.name);
      }
      variables.set(variable.name, variable.text());
    }
  }
  variables = variables.with(from_flags);
  for (const auto& [name, value] : variables) keep_variable_private(name, value);
  return variables;
}

Axis& axis_named(Benchmark& benchmark, const std::string& name, const Place& place) {
  const std::optional<size_t> index = benchmark.axis_index(name);
  if (!index) fail(place, "there is no axis '{}'; {}", name, suggest(name, benchmark.axis_names()));
  return benchmark.axes[*index];
}

void parse_included(Benchmark& benchmark, const Node& list) {
  for (const Node* cell : list.elements()) {
    Keys& keys = benchmark.included.emplace_back();
    for (const Node& member : cell->members()) {
      Axis& axis = axis_named(benchmark, member.name, member.name_place);
      AxisValue value = parse_axis_value(member);
      value.only_included = true;
      keys.set(member.name, value.name);
      std::vector<AxisValue>& values = axis.values;
      const auto known = std::ranges::find(values, value.name, &AxisValue::name);
      if (known == values.end()) {
        if (axis.holds_revisions()) value = with_revision(value, {value.text, member.place});
        values.push_back(std::move(value));
      } else if (member.is_map() && (known->text != value.text || known->fields != value.fields)) {
        fail(member.place, "the axis '{}' has another value named '{}'; give this one a name of its own", member.name,
             value.name);
      }
    }
  }
}

void parse_comparison(Benchmark& benchmark, const Node& settings) {
  const Node* compare = given(settings, "compare");
  if (compare != nullptr) {
    for (const Node* name : compare->elements())
      add_once(benchmark.compare, axis_named(benchmark, name->text(), name->place).name);
  }
  const Node* baseline = given(settings, "baseline");
  if (baseline == nullptr) return;
  benchmark.baseline_place = baseline->place;
  if (!baseline->is_map()) {
    fail(baseline->place, "write the baseline as {{{}: {}}}", benchmark.compare.empty() ? "AXIS" : benchmark.compare[0],
         baseline->scalar);
  }
  for (const Node& member : baseline->members()) {
    Strings names;
    const Axis& axis = axis_named(benchmark, member.name, member.name_place);
    for (const AxisValue& value : axis.values) names.push_back(value.name);
    if (!contains(names, member.text())) {
      fail(member.place, "the axis '{}' has no value '{}'; {}", member.name, member.text(),
           suggest(member.text(), names));
    }
    if (compare == nullptr) benchmark.compare.push_back(member.name);
    if (!contains(benchmark.compare, member.name)) {
      fail(member.name_place, "'{}' is not compared; add it to 'compare'", member.name);
    }
    benchmark.baseline.set(member.name, member.text());
  }
}

/// The benchmark's own `compare` axes become plain ones, so each of their values is compared across the revisions.
void compare_revisions(Benchmark& benchmark, const std::vector<AxisValue>& revisions) {
  for (const Axis& axis : benchmark.axes) {
    if (axis.holds_revisions() != (axis.name == revision_axis)) {
      fail(axis.place,
           "this command adds the axis '{0}', which can only replace a list of revisions of that name; rename '{1}'",
           revision_axis, axis.name);
    }
  }
  if (const std::optional<size_t> index = benchmark.axis_index(revision_axis)) {
    benchmark.axes[*index] = {revision_axis, revisions};
  } else {
    benchmark.axes.push_back({revision_axis, revisions});
  }
  std::vector<Keys> included;
  for (const Keys& cell : benchmark.included) {
    for (const AxisValue& value : revisions) included.push_back(cell.with({{revision_axis, value.name}}));
  }
  benchmark.included = std::move(included);
  benchmark.compare = {revision_axis};
  benchmark.baseline = {{revision_axis, revisions.front().name}};
}

Path repository_root(const Path& folder) {
  for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (path_exists(above / ".git")) return above;
  }
  return folder;
}

Benchmark parse_benchmark(const std::string& name, const Node& settings, const Overrides& overrides,
                          AxisContext& context) {
  Benchmark benchmark{name, context.folder, repository_root(context.folder), context.variables};
  if (const Node* matrix = given(settings, "matrix")) {
    for (const Node& axis : matrix->members()) {
      check_new_name(axis.name, axis.name_place);
      if (benchmark.variables.has(axis.name)) {
        fail(axis.name_place,
             "'{0}' is an axis, so it cannot be a variable too; to run one of its values, use --only {0}=NAME",
             axis.name);
      }
      benchmark.axes.push_back(parse_axis(axis, context));
      if (std::ranges::count_if(benchmark.axes, &Axis::holds_revisions) > 1) {
        fail(axis.name_place, "a cell has one checkout, so only one axis can list revisions; remove one");
      }
    }
  }
  if (const Node* list = given(settings, "exclude")) {
    for (const Node* condition : list->elements()) benchmark.excluded.push_back(CellCondition::parse(*condition));
  }
  if (const Node* list = given(settings, "include")) parse_included(benchmark, *list);
  if (const Node* list = given(settings, "depends")) {
    for (const Node* path : list->elements()) {
      const bool takes_out = path->text().starts_with('!');
      (takes_out ? benchmark.ignored : benchmark.depends)
          .push_back(Template::plain(path->text().substr(takes_out ? 1 : 0), path->place));
    }
  }
  if (settings.find("run") == nullptr) {
    fail(settings.place, "the benchmark '{}' has nothing to measure; add 'run: COMMAND'", name);
  }
  benchmark.commands = parse_commands(settings, context.folder);
  if (const Node* slurm = given(settings, "slurm")) parse_slurm(benchmark, *slurm);

  const Node* threshold = given(settings, "threshold");
  ReaderConfig reader_config = parse_reading(
      settings, context.folder, threshold != nullptr ? threshold->percentage() : Metrics::default_threshold);
  if (const Node* for_all = overrides.settings.find("threshold")) {
    reader_config.metrics = reader_config.metrics.with_threshold(for_all->percentage());
  }
  reader_config.metrics =
      reader_config.metrics.served(benchmark.commands.service.has_value(), reader_config.named_fields());
  benchmark.reader_config = std::make_shared<const ReaderConfig>(std::move(reader_config));
  if (const Node* service = given(settings, "service"); service != nullptr && given(*service, "reuse") != nullptr)
    benchmark.reuses_service = service->at("reuse").boolean();
  const Node* measure = given(settings, "measure");
  benchmark.judge_by(measure != nullptr ? parse_measure(*measure) : Measure::wall, overrides.judged);
  benchmark.policy.quick = overrides.quick;
  if (overrides.revisions.empty()) {
    parse_comparison(benchmark, settings);
  } else {
    compare_revisions(benchmark, overrides.revisions);
  }
  parse_policy(benchmark, settings);
  if (const Node* node = given(settings, "same-output"); node != nullptr && node->boolean())
    benchmark.require_same_output(node->place);
  benchmark.accept_rules = accept_rules_in(settings);
  return benchmark;
}

}  // namespace

Campaign make_campaign(const CampaignText& text, const Overrides& overrides, FileNames file_names) {
  const Node& root = text.root;
  if (!root.is_map()) {
    fail(root.place, "a campaign is a mapping of settings, such as 'run: COMMAND'; 'furlong init' writes one");
  }
  Strings all_settings = benchmark_settings;
  append(all_settings, campaign_settings);
  root.allow(all_settings);

  keep_folder_private(text.folder, "{here}");
  Campaign campaign;
  campaign.file = text.file;
  campaign.file_names = std::move(file_names);
  Strings used_variables;
  const auto add = [&](const std::string& own_name, const Node& own_settings) {
    Node settings = merged(own_settings, overrides.settings);
    if (!overrides.revisions.empty() && given(settings, "rounds") == nullptr) {
      settings.set("rounds", Node::of_text("auto"));
    }
    AxisContext context{text.folder, parse_variables(settings, overrides.variables), campaign.file_names,
                        used_variables, campaign.list_files};
    if (const Node* variables = given(settings, "vars")) {
      for (const Node& variable : variables->members()) add_once(used_variables, variable.name);
    }
    Benchmark& benchmark = campaign.benchmarks.emplace_back(parse_benchmark(own_name, settings, overrides, context));
    if (const Node* where = given(settings, "where")) {
      for (const Node* formula : where->elements()) {
        benchmark.filters.emplace_back(*formula, benchmark, used_variables);
      }
    }
  };
  if (const Node* benchmarks = root.find("benchmarks")) {
    for (const Node& own : benchmarks->members()) {
      if (own.name.starts_with("x-")) continue;
      own.allow(benchmark_settings);
      Node settings = merged(root, own);
      settings.place = own.name_place;
      add(own.name, settings);
    }
    if (campaign.benchmarks.empty()) fail(benchmarks->name_place, "'benchmarks' is empty; name at least one");
  } else {
    add(text.name, root);
  }
  const Node top = merged(root, overrides.settings);
  if (const Node* budget = given(top, "budget")) campaign.budget = budget->duration();
  if (const Node* failures = given(top, "stop-after")) campaign.stop_after = failures->count(1);
  if (const Node* overlay = given(top, "overlay")) campaign.overlay = *overlay;
  if (const Node* report = given(top, "report")) campaign.report = *report;
  check_campaign(campaign, overrides.variables, used_variables);
  return campaign;
}

CampaignText CampaignText::read(const Path& file) {
  if (!path_exists(file)) {
    fail("there is no campaign file {}; name one, or start one with 'furlong init'", file.string());
  }
  return {load_yaml(file), file.stem(), absolute_path(file).parent_path(), absolute_path(file)};
}

}  // namespace furlong
