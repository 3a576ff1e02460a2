#include "report/export.hpp"
#include "report/wording.hpp"
#include "workflows/tune/tuning.hpp"

namespace furlong {
namespace {

bool are_of_one_benchmark(const std::vector<Tuning>& results) {
  return results.front().benchmark == results.back().benchmark;
}

/// Empty for the only group of the only benchmark.
std::string group_label(const Tuning& result, const std::vector<Tuning>& all) {
  return are_of_one_benchmark(all) ? result.group.text() : cell_label(result.benchmark, result.group);
}

std::string values_text(const Tuning& result) {
  constexpr size_t most_listed = 8;
  Strings parts;
  const std::string tuned = result.best && result.best->value && result.metric ? result.metric->name : "";
  if (result.best && result.best->value && result.metric) {
    const auto rows = static_cast<size_t>(std::ranges::count(result.values, tuned, &TunedValue::metric));
    parts.push_back(fmt::format("{} {}{}", tuned, with_unit(*result.best->value, result.metric->unit),
                                rows > 1 ? fmt::format(" (the geometric mean of {} rows)", rows) : ""));
  }
  Sets<const TunedValue*> metrics;
  for (const TunedValue& each : result.values) {
    if (each.metric != tuned) metrics.add(each.metric, &each);
  }
  for (const std::vector<const TunedValue*>& rows : metrics.all) {
    const auto [least, most] = std::ranges::minmax(rows, {}, &TunedValue::value);
    const std::string range = rows.size() == 1 ? "" : " to " + with_unit(most->value, most->unit);
    parts.push_back(fmt::format("{} {}{}", least->metric, with_unit(least->value, least->unit), range));
  }
  return join_some(parts, most_listed);
}

std::string answer_of(const Tuning& result, const std::string& group, bool of_largest) {
  const std::string start = group.empty() ? "" : group + ": ";
  if (!result.best) return start + (result.trials == 0 ? "nothing was tried." : "nothing worked.");
  std::string role = of_largest ? "is the largest that works" : "is the best";
  if (result.is_baseline) role = "stays, as nothing is proven better than this baseline";
  const std::string values = values_text(result);
  return fmt::format("{}{} {}{}.", start, result.best->names.text(), role, values.empty() ? "" : ", with " + values);
}

Grid rivals_grid(const Tuning& result, const Metric& metric) {
  Grid grid{{"Against", "Its value", "Change", "Verdict"}, {false, true, true, false}, 1};
  grid.spares = {{{3}, Grid::Spare::Way::asides_below}, {{2}, Grid::Spare::Way::asides_below}, {{1}}};
  const auto add = [&](const Tuning::Rival& rival, std::string_view role) {
    grid.rows.push_back({{{fmt::format("{} ({})", rival.setting.names.text(), role)}},
                         {{with_unit(rival.setting.value.value_or(0), metric.unit)}},
                         {split_off_aside(change_text(rival.judgement, metric), verdict_tone(rival.judgement.verdict))},
                         {verdict_phrase(rival.judgement, metric)}});
  };
  if (result.baseline) add(*result.baseline, "baseline");
  if (result.runner_up && (!result.baseline || result.baseline->setting.names != result.runner_up->setting.names))
    add(*result.runner_up, "runner-up");
  return grid;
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
  Document document;
  size_t rounds = 0;
  for (const Tuning& result : results) {
    document.emplace_back(Heading{answer_of(result, group_label(result, results), of_largest)});
    if (result.next)
      document.emplace_back(
          Paragraph{fmt::format("{} does not work: {}.", result.next->names.text(), result.next->reason)});
    if (result.challenger && result.metric) {
      document.emplace_back(Paragraph{fmt::format(
          "{} differs from it by {}, and is not proven better; more --final-rounds may settle that.",
          result.challenger->setting.names.text(), change_text(result.challenger->judgement, *result.metric))});
    }
    document.emplace_back(Paragraph{
        fmt::format("Tried {} of {}{}.", result.trials, counted(result.cells, "cell"),
                    result.failed > 0 ? fmt::format(", of which {} failed or broke a limit", result.failed) : ""),
        Tone::faint});
    for (const std::string& remark : warnings_in(result.remarks))
      document.emplace_back(Paragraph{"⚠ " + remark, Tone::warning});
    if (result.metric && (result.baseline || result.runner_up))
      document.emplace_back(rivals_grid(result, *result.metric));
    rounds = std::max(rounds, result.final_rounds);
  }
  if (rounds > 0) {
    document.emplace_back(Paragraph{fmt::format("Values and changes come from up to {} of the best few trials. Those "
                                                "rounds were shuffled, and made after the search.",
                                                counted(rounds, "round")),
                                    Tone::faint});
  }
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
    write_rival(json.name("challenger"), result.challenger);
    json.name("values").begin_list();
    for (const TunedValue& each : result.values)
      json.begin_object()
          .member("metric", each.metric)
          .member("keys", each.keys)
          .member("value", each.value)
          .member_or_null("unit", each.unit)
          .end_object();
    json.end_list().name("next");
    if (result.next) {
      json.begin_object().member("setting", result.next->names).member("reason", result.next->reason).end_object();
    } else {
      json.null();
    }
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
