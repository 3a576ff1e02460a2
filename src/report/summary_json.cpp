// The summary for programs.

#include "gate/warnings.hpp"
#include "report/export.hpp"
#include "report/summary.hpp"
#include "report/wording.hpp"

namespace furlong {
namespace {

void write_rank(JsonWriter& json, const Ranking& ranking, const Ranking::Rank& rank) {
  json.new_line().begin_object().member("metric", ranking.metric->name).member("variant", rank.variant);
  json.member("score", rank.score).member("low", rank.low).member("high", rank.high).member("rows", rank.rows);
  json.member("failures", rank.failures).member("benchmarks", ranking.benchmarks).end_object();
}

void write_best(JsonWriter& json, const Keys& keys, const Ranking& ranking) {
  const std::optional<double> second = ranking.ranks[1].score;
  json.new_line().begin_object().member("metric", ranking.metric->name).member("keys", keys);
  json.member("variant", ranking.ranks.front().variant)
      .member("lead", second ? std::optional(1 / *second - 1) : std::nullopt);
  json.member("tied", ranking.level_with_first()).member("rows", ranking.rows);
  json.member_or_null("outcome", lead_name(ranking.kind)).member("apart_by", ranking.parting_keys).end_object();
}

void write_outcome(JsonWriter& json, const Keys& keys, const Ranking& ranking) {
  json.new_line().begin_object().member("metric", ranking.metric->name).member("keys", keys);
  json.member_or_null("outcome", lead_name(ranking.kind)).member("apart_by", ranking.parting_keys);
  json.member("text", ranking_headline(ranking, {})).end_object();
}

void write_effect(JsonWriter& json, const Effect& effect) {
  json.new_line().begin_object().member("metric", effect.metric->name).member("key", effect.key);
  json.member("from", effect.from).member("to", effect.to).member("ratio", effect.ratio);
  json.member("pairs", effect.pairs.size()).member("helps", effect.helps).member("hurts", effect.hurts);
  const Judgement judgement = effect.judgement.value_or(Judgement{});
  json.member_or_null("verdict", effect.judgement ? verdict_name(judgement.verdict) : "");
  json.member("groups", judgement.rounds).member("low", judgement.low).member("high", judgement.high);
  json.member_or_null("split_key", effect.split_key).name("split").begin_list();
  for (const Effect::Part& part : effect.parts) {
    json.begin_object().member("value", part.value).member("ratio", part.ratio).member("pairs", part.pairs);
    json.end_object();
  }
  json.end_list().end_object();
}

}  // namespace

std::string summary_json(const Summary& summary, const Report& report) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).name("ranking").begin_list();
  for (const Ranking& ranking : summary.rankings) {
    for (const Ranking::Rank& rank : ranking.ranks) write_rank(json, ranking, rank);
  }
  json.end_list().new_line().name("best").begin_list();
  for (const BestFor& part : summary.best_for) {
    for (const Ranking& ranking : filtered(part.rankings, std::mem_fn(&Ranking::names_first)))
      write_best(json, {{summary.by, part.value}}, ranking);
  }
  json.end_list().new_line().name("outcomes").begin_list();
  for (const Ranking& ranking : summary.rankings) write_outcome(json, {}, ranking);
  for (const BestFor& part : summary.best_for) {
    for (const Ranking& ranking : part.rankings) write_outcome(json, {{summary.by, part.value}}, ranking);
  }
  json.end_list().new_line().name("chosen").begin_list();
  for (const Summary::Choice& choice : summary.chosen) {
    json.new_line().begin_object().member("keys", choice.keys).member("variant", choice.variant);
    json.member("values", choice.values).end_object();
  }
  json.end_list().new_line().name("effects").begin_list();
  for (const Effect& effect : summary.effects) write_effect(json, effect);
  const Remarks remarks = remarks_on(report);
  json.end_list().new_line().member("notes", notes_in(remarks)).member("warnings", warnings_in(remarks));
  return json.end_object().take() + '\n';
}

}  // namespace furlong
