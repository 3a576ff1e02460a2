#include "report/bisect_answer.hpp"

#include "base/json.hpp"

namespace furlong {

std::string bisect_json(const BisectAnswer& answer) {
  JsonWriter json;
  json.begin_object().member("format", 1).member("commits", answer.commits).member("metric", answer.metric.name);
  json.member("ratio", answer.change.ratio).member("low", answer.change.low).member("high", answer.change.high);
  json.member("benchmark", answer.benchmark).member("keys", answer.keys);
  json.member("ratio_of_ends", answer.ends.ratio).member("skipped", answer.skipped).end_object();
  return json.take() + '\n';
}

Document bisect_document(const BisectAnswer& answer, const Strings& descriptions) {
  const std::string change = change_text(answer.change, answer.metric);
  if (descriptions.size() == 1) {
    return {Paragraph{descriptions.front(), Tone::strong},
            Paragraph{fmt::format("This commit changed {} by {} against its parent.", answer.label, change)},
            Paragraph{fmt::format("The ends differ by {}.", change_text(answer.ends, answer.metric)), Tone::faint}};
  }
  Document document{
      Paragraph{fmt::format("{} changed by {} within these {} commits:", answer.label, change, descriptions.size()),
                Tone::strong}};
  for (const std::string& description : descriptions) document.emplace_back(Bullet{description});
  document.emplace_back(
      Paragraph{answer.gradual ? "No single one was shown to hold much of the change, so it may be gradual."
                               : "The range cannot be narrowed: its commits do not build, do not run, or need more "
                                 "rounds (--max-rounds, --budget).",
                Tone::warning});
  return document;
}

}  // namespace furlong
