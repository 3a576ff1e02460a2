#include "workflows/bisect/bisect_answer.hpp"

#include "report/gate_formats.hpp"

namespace furlong {
namespace {

std::string remark_on(const std::string& commit, const BisectAnswer& answer) {
  if (commit == answer.suspect) return " (the likeliest)";
  if (contains(answer.undecided, commit)) return " (too noisy to place in the rounds that it got)";
  return contains(answer.skipped, commit) ? " (does not build or run, or gives a wrong result)" : "";
}

std::string why_a_range(const BisectAnswer& answer) {
  if (answer.gradual) return "No single commit was shown to hold much of the change, so the change may be gradual.";
  if (answer.budget_ran_out) {
    return fmt::format(
        "The budget ran out before {}. Repeat the command to go on from here, or raise --budget.",
        answer.suspect ? "the likeliest was proven against its parent" : "the search could narrow this range");
  }
  if (answer.suspect) {
    return "The likeliest commit was not proven against its parent, so the change may be gradual; more rounds would "
           "tell (--max-rounds).";
  }
  return answer.undecided.empty() ? "The range cannot be narrowed, as the marked commits do not build or run."
                                  : "The range cannot be narrowed without more rounds (--max-rounds).";
}

Document commits_document(const BisectAnswer& answer, const Strings& descriptions) {
  const std::string change = change_text(answer.change, answer.metric);
  if (descriptions.size() == 1) {
    return {Paragraph{descriptions.front(), Tone::strong},
            Paragraph{fmt::format("This commit changed {} by {} against its parent.", answer.label, change)},
            Paragraph{fmt::format("The ends differ by {}.", change_text(answer.ends, answer.metric)), Tone::faint}};
  }
  Document document{
      Paragraph{fmt::format("{} changed by {} within these {} commits:", answer.label, change, descriptions.size()),
                Tone::strong}};
  for (size_t i = 0; i < descriptions.size(); ++i) {
    document.emplace_back(Bullet{descriptions[i] + remark_on(answer.commits[i], answer)});
  }
  document.emplace_back(Paragraph{why_a_range(answer), Tone::warning});
  return document;
}

}  // namespace

std::string bisect_json(const BisectAnswer& answer) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).member("commits", answer.commits).member("metric", answer.metric.name);
  json.member("ratio", answer.change.ratio).member("low", answer.change.low).member("high", answer.change.high);
  json.member("benchmark", answer.benchmark).member("keys", answer.keys);
  json.member("ratio_of_ends", answer.ends.ratio).member("skipped", answer.skipped);
  json.member("undecided", answer.undecided).member("suspect", answer.suspect);
  json.member("budget_ran_out", answer.budget_ran_out)
      .member("merges", answer.merges)
      .member("is_merge", !answer.merge_advice.empty());
  if (answer.explanation) write_explanation(json, *answer.explanation);
  return json.end_object().take() + '\n';
}

Document bisect_document(const BisectAnswer& answer, const Strings& descriptions) {
  Document document = commits_document(answer, descriptions);
  for (const std::string& merge : answer.merges)
    document.emplace_back(Paragraph{fmt::format("It came in with the merge {}.", merge.substr(0, 10))});
  if (!answer.merge_advice.empty()) document.emplace_back(Paragraph{answer.merge_advice, Tone::warning});
  return document;
}

}  // namespace furlong
