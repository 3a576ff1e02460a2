#include "report/export.hpp"
#include "report/wording.hpp"
#include "workflows/tune/tuning.hpp"

namespace furlong {
namespace {

bool are_of_one_benchmark(const std::vector<Tuning>& results) {
  return results.front().benchmark == results.back().benchmark;
}

std::string group_label(const Tuning& result, const std::vector<Tuning>& all) {
  return are_of_one_benchmark(all) && !result.group.empty() ? result.group.text()
                                                            : cell_label(result.benchmark, result.group);
}

GridCell rival_cell(const std::optional<Tuning::Rival>& rival, const std::optional<Metric>& metric) {
  if (!rival || !metric) return {};
  const Tone tone = verdict_tone(rival->judgement.verdict);
  return {{rival->setting.names.text(), Tone::faint},
          {change_text(rival->judgement, *metric), tone},
          {verdict_text(rival->judgement, *metric), tone}};
}

GridCell best_cell(const Tuning& result) {
  if (!result.best) return {{result.trials == 0 ? "nothing was tried" : "nothing worked", Tone::bad}};
  GridCell cell{{result.best->names.text(), Tone::strong}};
  if (result.is_baseline) cell.push_back({"the baseline", Tone::faint});
  return cell;
}

GridCell tuned_value_cell(const Tuning& result) {
  if (!result.best || !result.best->value || !result.metric) return {};
  const double value = *result.best->value;
  return {{Scale(result.metric->unit, {value}).text(value)}, {metric_label(*result.metric), Tone::faint}};
}

void write_rival(JsonWriter& json, const std::optional<Tuning::Rival>& rival) {
  if (!rival) {
    json.null();
    return;
  }
  json.begin_object().member("setting", rival->setting.names).member("value", rival->setting.value);
  write_judgement(json, rival->judgement, true);
  json.end_object();
}

/// JSON's strings are YAML's too.
std::string yaml_word(const std::string& text) {
  const bool is_plain = !text.empty() && std::ranges::all_of(text, [](char c) { return is_word(c) || c == '.'; }) &&
                        lower(text) != "null";
  return is_plain ? text : to_json(text);
}

}  // namespace

Document tuning_document(const std::vector<Tuning>& results, bool of_largest) {
  const bool any_baseline = std::ranges::any_of(results, [](const Tuning& each) { return each.baseline.has_value(); });
  const bool any_runner_up =
      std::ranges::any_of(results, [](const Tuning& each) { return each.runner_up.has_value(); });
  Grid grid{
      {"Group", of_largest ? "Largest that works" : "Best", "Value", "Trials"}, {false, false, true, true}, 1, {}};
  if (any_baseline) grid.headings.emplace_back("Against the baseline");
  if (any_runner_up) grid.headings.emplace_back("Against the runner-up");
  grid.to_the_right.resize(grid.headings.size());
  Document remarks;
  size_t rounds = 0;
  for (const Tuning& result : results) {
    GridCell trials{{fmt::format("{} of {}", result.trials, result.cells)}};
    if (result.failed > 0) trials.push_back({fmt::format("{} failed", result.failed), Tone::faint});
    grid.rows.push_back({{{group_label(result, results)}}, best_cell(result), tuned_value_cell(result), trials});
    if (any_baseline) grid.rows.back().push_back(rival_cell(result.baseline, result.metric));
    if (any_runner_up) grid.rows.back().push_back(rival_cell(result.runner_up, result.metric));
    rounds = std::max(rounds, result.final_rounds);
    for (const std::string& remark : warnings_in(result.remarks)) {
      remarks.emplace_back(Paragraph{fmt::format("⚠ {}: {}", group_label(result, results), remark), Tone::warning});
    }
  }
  Document document{std::move(grid)};
  if (rounds > 0) {
    document.emplace_back(Paragraph{fmt::format("Values and changes come from up to {} of the best few trials. Those "
                                                "rounds were shuffled, and made after the search.",
                                                counted(rounds, "round")),
                                    Tone::faint});
  }
  append(document, remarks);
  return document;
}

std::string tuning_json(const std::vector<Tuning>& results) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).name("results").begin_list();
  for (const Tuning& result : results) {
    json.new_line().begin_object().member("benchmark", result.benchmark).member("group", result.group);
    json.member("best", result.best ? std::optional(result.best->names) : std::nullopt);
    json.member("value", result.best ? result.best->value : std::nullopt).member("trials", result.trials);
    const Metric metric = result.metric.value_or(Metric{});
    json.member_or_null("metric", metric.name).member_or_null("unit", metric.unit);
    json.member("failed", result.failed).member("cells", result.cells).member("final_rounds", result.final_rounds);
    json.member("is_baseline", result.is_baseline);
    write_rival(json.name("baseline"), result.baseline);
    write_rival(json.name("runner_up"), result.runner_up);
    json.member("warnings", warnings_in(result.remarks)).end_object();
  }
  return json.end_list().end_object().take() + '\n';
}

std::string tuning_entries(const std::vector<Tuning>& results) {
  std::string text;
  for (const Tuning& result : results) {
    if (!result.best) continue;
    Strings names = result.group.values();
    if (!are_of_one_benchmark(results)) names.insert(names.begin(), result.benchmark);
    Strings fields;
    for (const auto& [field, value] : result.best->fields) fields.push_back(yaml_word(field) + ": " + yaml_word(value));
    text += fmt::format("{}: {{{}}}\n", yaml_word(names.empty() ? "best" : join(names, " ")), join(fields));
  }
  return text;
}

}  // namespace furlong
