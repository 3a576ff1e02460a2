#include "report/gate_formats.hpp"

#include "report/export.hpp"
#include "report/tables.hpp"

namespace furlong {
namespace {

/// The gaps that keep the gate from passing, or else those that qualify a pass.
Strings gap_briefs(const Gate& gate, bool blocking) {
  Strings briefs;
  for (const Remark& gap : gate.gaps()) {
    if (blocking ? gap.blocks() : gap.severity() > Severity::note) add_once(briefs, gap.brief());
  }
  return briefs;
}

std::string why_undecided(const Gate& gate) {
  if (const Strings briefs = gap_briefs(gate, true); !briefs.empty())
    return fmt::format("It cannot pass, as {}.", join(briefs, " and "));
  const auto has_too_few = [&](const Comparison* comparison) {
    return comparison->paired && has_too_few_rounds(comparison->judgement, gate.comparison_count);
  };
  if (std::ranges::any_of(gate.undecided, has_too_few)) {
    return fmt::format("Too few rounds were run to detect a regression: the gate needs {} rounds.",
                       rounds_needed(gate.comparison_count));
  }
  for (const Comparison* comparison : gate.undecided) {
    const Judgement& judgement = comparison->judgement;
    if (!judgement.may_be_much_worse) continue;
    const std::string what = judgement.has_open_stalls
                                 ? "Stalls were seen and are not settled"
                                 : fmt::format("A regression above {:g}% is still possible",
                                               100 * large_regression(comparison->variant->threshold()));
    return fmt::format("{} after {} ({}); add rounds, as 'rounds: auto' does within its limits.", what,
                       counted(judgement.rounds, "round"), comparison_name(*comparison));
  }
  return fmt::format("Under --strict, {} must still rule out a regression as large as the threshold; add rounds.",
                     counted(gate.undecided.size(), "comparison"));
}

std::string what_was_ruled_out(const Gate& gate) {
  if (gate.comparisons.empty()) return "Nothing was compared with a baseline.";
  if (gate.accepted.size() == gate.comparisons.size()) return "Nothing else was compared.";
  const auto is_counted = [](const Comparison* each) { return each->judgement.basis == Basis::exact; };
  if (std::ranges::all_of(gate.comparisons, is_counted)) return "The counts are exact.";
  if (gate.ran_same_bytes()) return "Both sides ran the same bytes on the same inputs.";
  const std::optional<double> possible = gate.largest_possible_regression;
  const bool is_partial = !gate.accepted.empty();
  if (!possible) return "No large regression is left open.";
  if (*possible <= 0) return is_partial ? "Any other regression was ruled out." : "Any regression was ruled out.";
  return fmt::format("{} regression of up to {:.1f}% was not ruled out.", is_partial ? "In the others, a" : "A",
                     *possible * 100);
}

/// With a space before it; empty if every variant was judged.
std::string how_much_was_judged(const Gate& gate) {
  if (gate.judged == gate.variants) return {};
  return fmt::format(" Judged {} of {}.", gate.judged, counted(gate.variants, "variant"));
}

/// With a space before it; empty if it is the same.
std::string how_output_differs(const Gate& gate) {
  return gate.change_of_output.empty() ? "" : fmt::format(" The output differs: {}.", gate.change_of_output);
}

Paragraph passing_headline(const Gate& gate, const std::string& counts) {
  Strings briefs = gap_briefs(gate, false);
  const bool is_weak = gate.has_little_evidence();
  const Tone tone = is_weak || !briefs.empty() ? Tone::warning : Tone::good;
  if (gate.count(Verdict::worse) > 0)
    std::erase(briefs, Remark{Remark::Kind::accepted, ""}.brief());  // the counts say so
  std::erase(briefs, Remark{Remark::Kind::output_changed, ""}.brief());
  const std::string but = briefs.empty() ? "" : ", but " + join(briefs, " and ");
  return {fmt::format("Passed{}: {}{}.{} {}{}", is_weak ? " on little evidence" : "", counts, but,
                      how_output_differs(gate), what_was_ruled_out(gate), how_much_was_judged(gate)),
          tone};
}

void write_coverage(JsonWriter& json, const Gate& gate) {
  json.name("coverage").begin_object();
  json.member("variants", gate.variants).member("judged", gate.judged);
  json.name("gaps").begin_list();
  for (const Remark& gap : gate.gaps()) {
    json.new_line().begin_object().member("kind", gap.kind_name()).member("effect", gap.effect_name());
    json.member("about", gap.about).member("message", gap.text).end_object();
  }
  json.end_list().end_object();
}

/// Empty for a test case that passes.
std::string_view junit_element(const Gate& gate, const Comparison* comparison) {
  if (gate.fails_for(comparison)) return "failure";
  return contains(gate.undecided, comparison) ? "error" : "";
}

std::string verdict_counts(const Gate& gate) {
  Strings parts;
  const auto beyond = static_cast<size_t>(std::ranges::count(gate.failures, beyond_limit, &GateFailure::status));
  if (gate.failures.size() > beyond)
    parts.push_back(fmt::format("{} failed or missing", gate.failures.size() - beyond));
  if (beyond > 0) parts.push_back(counted(beyond, "limit") + " broken");
  if (gate.limits_kept > 0) parts.push_back(counted(gate.limits_kept, "limit") + " kept");
  for (const Verdict verdict : {Verdict::worse, Verdict::better, Verdict::same, Verdict::inconclusive}) {
    if (const size_t count = gate.count(verdict); count > 0) {
      const bool is_accepted = verdict == Verdict::worse && gate.status == ExitStatus::fine;
      parts.push_back(fmt::format("{} {}{}", count, verdict_name(verdict), is_accepted ? " and accepted" : ""));
    }
  }
  if (!gate.new_cells.empty()) parts.push_back(fmt::format("{} new", gate.new_cells.size()));
  return parts.empty() ? "no verdict" : join(parts);
}

}  // namespace

Paragraph gate_headline(const Gate& gate) {
  if (gate.same_tree) return {"Passed: base and head are the same tree, so there is nothing to measure.", Tone::good};
  const std::string counts = verdict_counts(gate);
  if (gate.status == ExitStatus::fine) return passing_headline(gate, counts);
  const std::string judged = how_much_was_judged(gate);
  if (gate.status == ExitStatus::failed)
    return {fmt::format("Failed: {}.{}{}", counts, how_output_differs(gate), judged), Tone::bad};
  return {fmt::format("Undecided: {}.{} {}{}", counts, how_output_differs(gate), why_undecided(gate), judged),
          Tone::warning};
}

Bullet gate_failure_bullet(const GateFailure& failure) {
  return {fmt::format("{}: {}", failure.cell->name_without(), failure.status), failure.evidence};
}

std::string failures_title(const Gate& gate) { return gate.has_limits ? "Failed, or beyond a limit" : "Failed"; }

Document gate_document(const Gate& gate, size_t width) {
  constexpr size_t screenful = 20;
  constexpr size_t most_in_a_terminal = 60;
  Document document;
  if (gate.comparisons.size() + gate.failures.size() >= screenful) document.emplace_back(gate_headline(gate));
  if (!gate.failures.empty()) document.emplace_back(Heading{failures_title(gate)});
  for (const GateFailure& failure : gate.failures) document.emplace_back(gate_failure_bullet(failure));
  std::vector<const Comparison*> shown = gate.comparisons;
  if (width > 0 && shown.size() > most_in_a_terminal) {
    std::erase_if(shown, [&](const Comparison* each) {
      return !is_clear(*each) && each->judgement.verdict != Verdict::worse && !each->judgement.may_be_much_worse &&
             !gate.strict;
    });
  }
  append(document, comparisons_document(shown, true, width));
  if (const size_t left_out = gate.comparisons.size() - shown.size(); left_out > 0) {
    document.emplace_back(
        Paragraph{fmt::format("Not listed: {} without a proven change. 'furlong check --format md' lists all.",
                              counted(left_out, "comparison")),
                  Tone::faint});
  }
  add_remarks(document, gate.remarks);
  document.emplace_back(gate_headline(gate));
  return document;
}

std::string gate_json(const Gate& gate) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).member("passed", gate.status == ExitStatus::fine);
  json.name("failures").begin_list();
  for (const GateFailure& failure : gate.failures) {
    json.new_line().begin_object().member("benchmark", failure.cell->benchmark()).member("cell", failure.cell->axes);
    json.member("status", failure.status).member_or_null("evidence", failure.evidence).end_object();
  }
  json.end_list().name("comparisons").begin_list();
  for (const Comparison* comparison : gate.comparisons) {
    const Sample& variant = *comparison->variant;
    json.new_line().begin_object().member("benchmark", variant.cell->benchmark());
    json.member("keys", comparison->shared_keys()).member("metric", variant.metric->name);
    json.member("baseline", comparison->keys_of(*comparison->baseline));
    write_judgement(json.member("variant", comparison->keys_of(variant)), comparison->judgement, comparison->paired,
                    true);
    json.member("baseline_value", comparison->baseline->value).member("variant_value", variant.value);
    json.member_or_null("unit", variant.metric->unit);
    if (gate.accepted.contains(comparison)) json.member("accepted", gate.accepted.at(comparison)->reason);
    if (gate.explanations.contains(comparison)) write_explanation(json, gate.explanations.at(comparison));
    json.end_object();
  }
  json.end_list().new_line().member("exit_status", static_cast<int>(gate.status));
  json.member("summary", gate_headline(gate).text).member("m", gate.comparison_count);
  json.member("rounds_needed", rounds_needed(gate.comparison_count));
  json.member("not_ruled_out", gate.largest_possible_regression).member("warnings", warnings_in(gate.remarks));
  json.member("notes", notes_in(without_gaps(gate.remarks))).member("little_evidence", gate.has_little_evidence());
  write_coverage(json, gate);
  return json.end_object().take() + '\n';
}

std::string gate_junit(const Gate& gate) {
  std::string cases;
  size_t count = 0;
  std::map<std::string_view, size_t> elements;
  const auto add = [&](const std::string& suite, const std::string& name, std::string_view element,
                       const std::string& message, const std::string& detail) {
    ++count;
    ++elements[element];
    const std::string body =
        element.empty() ? fmt::format("<system-out>{}</system-out>", xml_text(message))
                        : fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, xml_text(message), xml_text(detail));
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml_text(suite), xml_text(name),
                         body);
  };
  for (const GateFailure& failure : gate.failures) {
    add(failure.cell->benchmark(), failure.cell->label(), "failure", failure.status, failure.evidence);
  }
  // A gate that is undecided has not passed, so a reader of the XML alone must not see green.
  for (const Comparison* comparison : gate.comparisons) {
    const Metric& metric = *comparison->variant->metric;
    const Judgement& judgement = comparison->judgement;
    const std::string message = fmt::format("{}: {}", change_text(judgement, metric), verdict_text(judgement, metric));
    add(comparison->variant->cell->benchmark(), comparison_label(*comparison), junit_element(gate, comparison), message,
        counted(judgement.rounds, "paired round"));
  }
  // A gap that leaves the outcome alone is no test case, so that it does not change the counts either.
  Strings remarks{gate_headline(gate).text};
  for (const Remark& gap : gate.gaps()) {
    if (gap.blocks()) add("coverage", std::string(gap.kind_name()), "error", gap.text, join(gap.about, "\n"));
    remarks.push_back(fmt::format("{}: {}", gap.kind_name(), gap.text));
  }
  // Jenkins fails a report that has no test case.
  if (gate.limits_kept > 0)
    add("limits", counted(gate.limits_kept, "limit") + " kept", "", gate_headline(gate).text, "");
  if (gate.same_tree) add("furlong", "base and head are the same tree", "", gate_headline(gate).text, "");
  const std::string counts = fmt::format(R"(name="furlong" tests="{}" failures="{}" errors="{}" skipped="{}")", count,
                                         elements["failure"], elements["error"], elements["skipped"]);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}    "
      "<system-out>{2}</system-out>\n"
      "    <system-err>{3}</system-err>\n  </testsuite>\n</testsuites>\n",
      counts, cases, xml_text(join(remarks, "\n")), xml_text(join(warnings_in(gate.remarks), "\n")));
}

}  // namespace furlong
