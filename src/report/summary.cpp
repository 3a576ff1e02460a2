#include "report/summary.hpp"

#include "gate/warnings.hpp"
#include "report/export.hpp"
#include "report/wording.hpp"

namespace furlong {
namespace {

std::string first_key_of_rows(std::span<const RowOfTable> rows) {
  constexpr size_t most_values = 30;
  if (rows.empty() || rows.front().table->row_keys.empty()) return {};
  const std::string& key = rows.front().table->row_keys.front();
  std::set<std::string> values;
  for (const RowOfTable& place : rows) values.insert(place.row->keys.get(key));
  return values.size() > 1 && values.size() <= most_values ? key : "";
}

std::string lead_over(const Ranking::Rank& rank) {
  return percent_change(1 / rank.score.value_or(1)).substr(rank.score < 0.9995 ? 1 : 0);
}

Grid ranking_grid(const Ranking& ranking, const Presentation& presentation, size_t most) {
  Grid grid{{"#", join(presentation.of_keys(ranking.ranks.front().variant).names()), "Score", "95% interval", "Rows",
             "Failed cells"},
            {true, false, true, true, true, true},
            2,
            {}};
  for (const Ranking::Rank& rank : ranking.ranks | std::views::take(std::min(most, ranking.ranks.size()))) {
    const Tone tone = grid.rows.empty() ? Tone::strong : Tone::plain;
    grid.rows.push_back(
        {{{rank.score ? std::to_string(grid.rows.size() + 1) : ""}},
         {{presentation.name_of(rank.variant), tone}},
         {{rank.score ? fmt::format("{:.3f}", *rank.score) : "met no rival", tone}},
         {{rank.low && rank.high ? fmt::format("{:.3f} to {:.3f}", *rank.low, *rank.high) : "", Tone::faint}},
         {{fmt::format("{} of {}", rank.rows, ranking.rows)}},
         {{std::to_string(rank.failures), rank.failures > 0 ? Tone::warning : Tone::faint}}});
  }
  return grid;
}

void add_ranking(Document& document, const Ranking& ranking, const Presentation& presentation, size_t most) {
  document.emplace_back(Paragraph{ranking_headline(ranking, presentation), Tone::strong});
  document.emplace_back(ranking_grid(ranking, presentation, most));
  Strings remarks;
  if (ranking.ranks.size() > most)
    remarks.push_back(fmt::format("'furlong summary' ranks all {}.", ranking.ranks.size()));
  if (ranking.not_positive > 0)
    remarks.push_back(fmt::format("Left out: {} of 0 or less.", counted(ranking.not_positive, "value")));
  if (!remarks.empty()) document.emplace_back(Paragraph{join(remarks, " "), Tone::faint});
}

std::string how_far_ahead(const Ranking& ranking, const Presentation& presentation) {
  const size_t level = ranking.level_with_best();
  const Ranking::Rank& second = ranking.ranks[1];
  if (level == 1) return fmt::format("{} ahead of {}", lead_over(second), presentation.name_of(second.variant));
  return "level with " + (level == 2 ? presentation.name_of(second.variant) : counted(level - 1, "other"));
}

Grid best_for_grid(const Summary& summary, const Presentation& presentation) {
  const bool names_metric = summary.rankings.size() > 1;
  Grid grid{{presentation.of_key(summary.by), "Best", "Lead"}, {false, false, false}, 1, {}};
  for (const BestFor& part : summary.best_for) {
    const GridCell name{{part.value.empty() ? "none" : presentation.of_value(summary.by, part.value)}};
    if (part.rankings.empty()) grid.rows.push_back({name, {{"no contest", Tone::faint}}, {}});
    for (const Ranking& ranking : part.rankings) {
      grid.rows.push_back({name,
                           {{presentation.name_of(ranking.ranks.front().variant) +
                             (names_metric ? " in " + ranking.metric->name : "")}},
                           {{how_far_ahead(ranking, presentation), Tone::faint}}});
    }
  }
  return grid;
}

std::string split_text(const Effect& effect, const Presentation& presentation) {
  if (effect.parts.empty()) return {};
  const auto text = [&](const Effect::Part& part) {
    if (part.value.empty())
      return fmt::format("{} without {}", percent_change(part.ratio), presentation.of_key(effect.split_key));
    return fmt::format("{} at {}", percent_change(part.ratio), presentation.name_of({{effect.split_key, part.value}}));
  };
  return text(effect.parts.back()) + ", " + text(effect.parts.front());
}

Grid effects_grid(const std::vector<const Effect*>& effects, const Presentation& presentation) {
  Grid grid{{"Option", "Effect", "Pairs", "Helps", "Hurts", "It depends most on"},
            {false, true, true, true, true, false},
            1,
            {}};
  const bool has_one_metric = std::ranges::all_of(
      effects, [&](const Effect* each) { return each->metric->name == effects.front()->metric->name; });
  if (has_one_metric) grid.headings[1] = effects.front()->metric->name;
  for (const Effect* effect : effects) {
    const Tone tone = effect->judgement ? verdict_tone(effect->judgement->verdict) : Tone::plain;
    GridCell size{{(has_one_metric ? "" : effect->metric->name + ' ') + percent_change(effect->ratio), tone}};
    if (effect->judgement) size.push_back({effect_verdict(*effect), tone});
    grid.rows.push_back({{{fmt::format("{}: {} → {}", presentation.of_key(effect->key),
                                       presentation.of_value(effect->key, effect->from),
                                       presentation.of_value(effect->key, effect->to))}},
                         std::move(size),
                         {{std::to_string(effect->pairs.size())}},
                         {{std::to_string(effect->helps)}},
                         {{std::to_string(effect->hurts)}},
                         {{split_text(*effect, presentation)}}});
  }
  return grid;
}

void write_rank(JsonWriter& json, const Ranking& ranking, const Ranking::Rank& rank) {
  json.new_line().begin_object().member("metric", ranking.metric->name).member("variant", rank.variant);
  json.member("score", rank.score).member("low", rank.low).member("high", rank.high).member("rows", rank.rows);
  json.member("failures", rank.failures).member("benchmarks", ranking.benchmarks).end_object();
}

void write_best(JsonWriter& json, const Keys& keys, const Ranking& ranking) {
  json.new_line().begin_object().member("metric", ranking.metric->name).member("keys", keys);
  json.member("variant", ranking.ranks.front().variant).member("lead", 1 / ranking.ranks[1].score.value_or(1) - 1);
  json.name("tied").begin_list();
  for (size_t i = 1; i < ranking.level_with_best(); ++i) json.value(ranking.ranks[i].variant);
  json.end_list().member("rows", ranking.rows).end_object();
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

std::vector<const Effect*> Summary::main_effects() const {
  constexpr size_t few_values = 5;
  const Strings ranked = rankings.empty() ? Strings{} : rankings.front().ranks.front().variant.names();
  std::vector<const Effect*> shown;
  for (const Effect& effect : effects) {
    const bool is_ranked = ranked == Strings{effect.key} && !effect.judgement && effect.parts.empty();
    if (effect.values <= few_values && !is_ranked && (effect.key != by || effect.values == 2)) shown.push_back(&effect);
  }
  return shown;
}

Summary make_summary(const Report& report, const std::optional<std::string>& by) {
  const std::vector<RowOfTable> rows = contested_rows(report);
  Summary summary{rank_columns(rows), by.value_or(first_key_of_rows(rows)), {}, find_effects(report)};
  if (!summary.by.empty() && !summary.rankings.empty()) summary.best_for = best_for_each(rows, summary.by);
  return summary;
}

std::string ranking_headline(const Ranking& ranking, const Presentation& presentation) {
  const Ranking::Rank& second = ranking.ranks[1];
  const bool is_unsure = ranking.level_with_best() == 1 && second.high >= 1;
  return fmt::format("{} ranks first in {} over {}, {}{}.", presentation.name_of(ranking.ranks.front().variant),
                     ranking.metric->name, counted(ranking.rows, "row"), how_far_ahead(ranking, presentation),
                     is_unsure ? ", though its lead varies much between the rows" : "");
}

std::string effect_verdict(const Effect& effect) {
  if (!effect.judgement) return {};
  return fmt::format("{} over {}", verdict_name(effect.judgement->verdict), counted(effect.judgement->rounds, "group"));
}

Document summary_document(const Summary& summary, const Presentation& presentation, size_t most_ranks) {
  Document document;
  for (const Ranking& ranking : summary.rankings) add_ranking(document, ranking, presentation, most_ranks);
  if (!summary.best_for.empty()) {
    document.emplace_back(Paragraph{"The best for each " + presentation.of_key(summary.by), Tone::strong});
    document.emplace_back(best_for_grid(summary, presentation));
  }
  if (const std::vector<const Effect*> effects = summary.main_effects(); !effects.empty()) {
    document.emplace_back(
        Paragraph{"The effect of each option, in the pairs of results that differ in nothing else", Tone::strong});
    document.emplace_back(effects_grid(effects, presentation));
  }
  return document;
}

std::string summary_json(const Summary& summary, const Report& report) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).name("ranking").begin_list();
  for (const Ranking& ranking : summary.rankings) {
    for (const Ranking::Rank& rank : ranking.ranks) write_rank(json, ranking, rank);
  }
  json.end_list().new_line().name("best").begin_list();
  for (const BestFor& part : summary.best_for) {
    for (const Ranking& ranking : part.rankings) write_best(json, {{summary.by, part.value}}, ranking);
  }
  json.end_list().new_line().name("effects").begin_list();
  for (const Effect& effect : summary.effects) write_effect(json, effect);
  const Remarks remarks = remarks_on(report);
  json.end_list().new_line().member("notes", notes_in(remarks)).member("warnings", warnings_in(remarks));
  return json.end_object().take() + '\n';
}

}  // namespace furlong
