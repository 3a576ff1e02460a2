#include "executor/node_task.hpp"

#include "model/run_json.hpp"

namespace furlong {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Slot, name, words, quoting, in_backticks, touches_syntax, document_end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Template::Piece, text, slot)

void to_json(Json& out, const Template& text) { out = text.pieces(); }
void from_json(const Json& in, Template& text) { text = Template(in.get<std::vector<Template::Piece>>(), {}); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Wrapper, program, target, options, prefix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Command::Variable, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Command, script, env, dir, shell, prefix, base, use_shell, timeout, wrappers,
                                   needs_base, own_folders)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variant, cell, fingerprint, commit, run, prepare, conclude, service, ready,
                                   on_failure, verify, reader_placeholders, given, ignored, slot, products, stand_ins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cooldown, seconds, below)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSettings, cooldown, output_limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProjectFolders, campaign, root, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupPlan, benchmark, variants, setup, cleanup, settings, warmup, shares_service,
                                   reused_service)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundSettings, rounds, warmup, min_rounds, max_rounds, max_open_rounds, quick,
                                   retries, time_limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Node, kind, quoted, scalar, items, name)

void to_json(Json& out, const std::shared_ptr<const ReaderConfig>& config) {
  out = {{"settings", config->settings}, {"files", config->files}, {"metrics", config->metrics.stored()}};
}

void from_json(const Json& in, std::shared_ptr<const ReaderConfig>& config) {
  ReaderConfig parsed =
      parse_reading(in.at("settings").get<Node>(), {}, Metrics::default_threshold, in.at("files").get<Node>());
  parsed.metrics = Metrics::from_stored(in.at("metrics").get<Node>());
  config = std::make_shared<const ReaderConfig>(std::move(parsed));
}

void to_json(Json& out, const MetricUnits& units) { out = units.all(); }
void from_json(const Json& in, MetricUnits& units) { units = MetricUnits(in.get<Keys>()); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Normaliser::Agreement, promoted, units, input_units)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ComparisonCount, in_groups, counted_groups, unseen_groups, elsewhere)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeTask::Rules, benchmark, baseline, policy, reader_config, agreement)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Invocation, id, started_ms, commit, dirty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeTask::Share, plan, selected, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeTask, benchmarks, groups, others, invocation, budget, project, programs,
                                   variables, only_fill)

std::string task_to_text(const NodeTask& task) { return dump_any_bytes(task); }

NodeTask task_from_text(std::string_view text) {
  auto task = parse_any_bytes(text).get<NodeTask>();
  for (NodeTask::Share& group : task.groups) {
    group.plan.reader_config =
        std::ranges::find(task.benchmarks, group.plan.benchmark, &NodeTask::Rules::benchmark)->reader_config;
  }
  return task;
}

}  // namespace furlong
