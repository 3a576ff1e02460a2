#include "report/summary.hpp"

#include "gate/warnings.hpp"
#include "report/wording.hpp"

namespace furlong {
namespace {

std::string first_key_of_rows(const Report& report) {
  constexpr size_t most_values = 30;
  std::optional<std::string> key;
  std::set<std::string> values;
  for (const Table& table : report.tables) {
    for (const TableRow& row : table.rows) {
      if (contested_metric(table, row) == nullptr) continue;
      if (!key) key = table.row_keys.empty() ? "" : table.row_keys.front();
      values.insert(row.keys.get(*key));
    }
  }
  return values.size() > 1 && values.size() <= most_values ? key.value_or("") : "";
}

std::vector<Summary::Choice> choices_in(const Report& report) {
  const Strings columns = report.column_keys();
  std::vector<Summary::Choice> choices;
  for (const CellSummary* cell : report.cells) {
    if (cell->details().chosen.empty()) continue;
    const Keys keys = cell->is_of_only_benchmark ? cell->axes : cell->keys();
    choices.push_back({keys.without(columns), keys.only(columns), cell->details().chosen});
  }
  return choices;
}

std::string name_with_choice(const Ranking::Rank& rank, const Presentation& presentation) {
  return presentation.name_of(rank.variant) +
         (rank.chosen.empty() ? "" : " at " + presentation.of_keys(rank.chosen).text());
}

std::string score_text(const Ranking& ranking, const Ranking::Rank& rank) {
  if (rank.score) return fmt::format("{:.3f}", *rank.score);
  if (rank.rows == 0) return "failed";
  return ranking.kind == Lead::Kind::sole ? "finished" : "none";
}

std::string interval_text(const Ranking::Rank& rank) {
  if (!rank.low || !rank.high) return {};
  return *rank.high >= 100 ? "too few rows" : fmt::format("{:.3f} to {:.3f}", *rank.low, *rank.high);
}

Grid ranking_grid(const Ranking& ranking, const Presentation& presentation, size_t most) {
  Grid grid{{"#", join(presentation.of_keys(ranking.ranks.front().variant).names()), "Score", "95% interval", "Rows",
             "Failed cells"},
            {true, false, true, true, true, true},
            2};
  grid.spares.push_back({{3}});
  for (const Ranking::Rank& rank : ranking.ranks | std::views::take(std::min(most, ranking.ranks.size()))) {
    const Tone tone = grid.rows.empty() && ranking.kind == Lead::Kind::winner ? Tone::strong : Tone::plain;
    grid.rows.push_back({{{rank.score ? std::to_string(grid.rows.size() + 1) : ""}},
                         {{name_with_choice(rank, presentation), tone}},
                         {{score_text(ranking, rank), tone}},
                         {{interval_text(rank), Tone::faint}},
                         {{rank.score ? fmt::format("{} of {}", rank.rows, ranking.rows) : std::to_string(rank.rows)}},
                         {{std::to_string(rank.failures), rank.failures > 0 ? Tone::warning : Tone::faint}}});
  }
  return grid;
}

void add_ranking(Document& document, const Ranking& ranking, const Presentation& presentation, size_t most) {
  document.emplace_back(Paragraph{ranking_headline(ranking, presentation), Tone::strong});
  if (ranking.kind == Lead::Kind::none && !ranking.ranks.front().score) return;
  document.emplace_back(ranking_grid(ranking, presentation, most));
  Strings remarks;
  if (ranking.ranks.size() > most)
    remarks.push_back(fmt::format("'furlong summary' ranks all {}.", ranking.ranks.size()));
  if (ranking.not_positive > 0)
    remarks.push_back(fmt::format("Left out: {} of 0 or less.", counted(ranking.not_positive, "value")));
  if (!remarks.empty()) document.emplace_back(Paragraph{join(remarks, " "), Tone::faint});
}

std::string why_apart(const Ranking& ranking, const Presentation& presentation) {
  if (ranking.is_upset) return "values of 0 or less have no ratio";
  if (ranking.parting_keys.empty()) {
    return fmt::format("{} and {} have no row in common", presentation.name_of(ranking.ranks.front().variant),
                       presentation.name_of(ranking.stranger.value_or(Keys{})));
  }
  return fmt::format("{} {} the rivals apart", join(ranking.parting_keys, " and "),
                     ranking.parting_keys.size() == 1 ? "keeps" : "keep");
}

/// What follows the name of the first.
std::string how_far_ahead(const Ranking& ranking, const Presentation& presentation) {
  if (ranking.kind == Lead::Kind::none) return why_apart(ranking, presentation);
  if (ranking.kind == Lead::Kind::sole) return "sole finisher";
  if (const auto level = filtered(ranking.ranks, std::mem_fn(&Ranking::Rank::is_level)); !level.empty())
    return "level with " +
           (level.size() == 1 ? name_with_choice(level.front(), presentation) : counted(level.size(), "other"));
  const Ranking::Rank& second = ranking.ranks[1];
  return fmt::format("{} ahead of {}{}", replace_all(percent_change(1 / second.score.value_or(1)), "+", ""),
                     name_with_choice(second, presentation),
                     ranking.kind == Lead::Kind::leader ? ", which may be noise" : "");
}

Grid best_for_grid(const Summary& summary, const Presentation& presentation) {
  const bool names_metric = summary.rankings.size() > 1;
  Grid grid{{presentation.of_key(summary.by), "Best", "Lead"}, {false, false, false}, 1};
  grid.spares.push_back({{2}});
  for (const BestFor& part : summary.best_for) {
    const GridCell name{{part.value.empty() ? "none" : presentation.of_value(summary.by, part.value)}};
    if (part.rankings.empty()) grid.rows.push_back({name, {{"no contest", Tone::faint}}, {}});
    for (const Ranking& ranking : part.rankings) {
      const Ranking::Rank& first = ranking.ranks.front();
      std::string best = ranking.names_first() ? name_with_choice(first, presentation) : "no winner";
      if (ranking.leads_despite_parting) best += " of those that met";
      const bool has_failed = ranking.names_first() && first.failures > 0;
      grid.rows.push_back({name,
                           {{best + (names_metric ? " in " + ranking.metric->name : "")}},
                           {{how_far_ahead(ranking, presentation) +
                                 (has_failed ? "; it failed in " + counted(first.failures, "cell") : ""),
                             Tone::faint}}});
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
  grid.spares.push_back({{5}});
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
  if (std::ranges::all_of(effects, [](const Effect* each) { return each->parts.empty(); }))
    grid.headings.back().clear();
  return grid;
}

}  // namespace

std::vector<const Effect*> Summary::main_effects() const {
  constexpr size_t few_values = 5;
  const Strings ranked = rankings.empty() ? Strings{} : rankings.front().ranks.front().variant.names();
  const bool are_apart = !rankings.empty() && !rankings.front().parting_keys.empty();
  std::vector<const Effect*> shown;
  for (const Effect& effect : effects) {
    const bool is_ranked = ranked == Strings{effect.key} && (are_apart || (!effect.judgement && effect.parts.empty()));
    const bool is_workload =
        (!workload.empty() && (effect.key == workload || effect.key.starts_with(workload + '.'))) ||
        (effect.key == by && effect.values > 2);
    if (effect.values <= few_values && !is_ranked && !is_workload) shown.push_back(&effect);
  }
  return shown;
}

Summary make_summary(const Report& report, const std::optional<std::string>& by) {
  Summary summary{
      rank_columns(report), by.value_or(first_key_of_rows(report)), {}, find_effects(report), workload_axis(report), {},
      choices_in(report)};
  if (!summary.by.empty() && !summary.rankings.empty()) summary.best_for = best_for_each(report, summary.by);
  for (const Table& table : report.tables) {
    for (const TableRow& row : table.rows) {
      for (const Entry& entry : row.entries) {
        if (entry.value() && entry.sample->change != nullptr && entry.sample->metric->judged)
          summary.changes.push_back(entry.sample->change.get());
      }
    }
  }
  return summary;
}

std::string changes_headline(const Summary& summary, const Report& report) {
  const auto count = [&](Verdict verdict) {
    return std::ranges::count_if(summary.changes,
                                 [&](const Comparison* each) { return each->judgement.verdict == verdict; });
  };
  return fmt::format("Against {}{}: {} worse and {} better in {}.",
                     report.analysis->results().period_key.empty() ? "the baseline" : "before",
                     std::ranges::all_of(summary.changes, &Comparison::paired) ? "" : ", as logged",
                     count(Verdict::worse), count(Verdict::better), counted(summary.changes.size(), "comparison"));
}

std::string ranking_headline(const Ranking& ranking, const Presentation& presentation) {
  const std::string& metric = ranking.metric->name;
  if (ranking.kind == Lead::Kind::none) {
    const bool has_failures = std::ranges::any_of(ranking.ranks, &Ranking::Rank::failures);
    const std::string mend = (has_failures ? "Some of their runs failed. " : "") + way_to_meet(ranking.parting_keys);
    return fmt::format("No winner in {}, as {}. {}", metric, why_apart(ranking, presentation),
                       ranking.is_upset ? "The report names the best of each row." : mend);
  }
  const Ranking::Rank& first = ranking.ranks.front();
  const std::string name = name_with_choice(first, presentation);
  const std::string where = fmt::format("in {} over {}", metric, counted(ranking.rows, "row"));
  const std::string lead = how_far_ahead(ranking, presentation);
  const std::string failures =
      first.failures > 0 ? fmt::format(" It failed in {}.", counted(first.failures, "cell")) : "";
  if (ranking.kind == Lead::Kind::sole) return fmt::format("{} is the sole finisher {}.{}", name, where, failures);
  if (ranking.kind == Lead::Kind::tie) return fmt::format("{} is {} at the top {}.{}", name, lead, where, failures);
  if (ranking.kind == Lead::Kind::leader) return fmt::format("{} leads {}, {}.{}", name, where, lead, failures);
  return fmt::format("{} ranks first {}, {}{}.{}", name, where, lead,
                     ranking.ranks[1].high >= 1 ? ", though its lead varies much between the rows" : "", failures);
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

Document choices_document(const Summary& summary, const Presentation& presentation) {
  if (summary.chosen.empty()) return {};
  Strings keys;
  std::vector<Keys> variants;
  Sets<const Summary::Choice*> cases;
  for (const Summary::Choice& choice : summary.chosen) {
    for (const std::string& key : choice.keys.names()) add_once(keys, key);
    add_once(variants, choice.variant);
    cases.add(choice.keys.identity(), &choice);
  }
  Grid grid{mapped(keys, [&](const std::string& key) { return presentation.of_key(key); }),
            std::vector(keys.size(), false), keys.size()};
  for (const Keys& variant : variants)
    grid.headings.push_back(variant.empty() ? "Best" : presentation.name_of(variant));
  grid.to_the_right.resize(grid.headings.size(), true);
  for (const std::vector<const Summary::Choice*>& choices : cases.all) {
    std::vector<GridCell>& cells = grid.rows.emplace_back(grid.headings.size());
    for (size_t i = 0; i < keys.size(); ++i)
      cells[i] = {{presentation.of_value(keys[i], choices.front()->keys.get(keys[i]))}};
    for (const Summary::Choice* choice : choices) {
      const auto column = static_cast<size_t>(std::ranges::find(variants, choice->variant) - variants.begin());
      cells[keys.size() + column] = {{join(choice->values.values())}};
    }
  }
  return {
      Paragraph{"The best " + join(summary.chosen.front().values.names(), " and ") + " of each variant", Tone::strong},
      std::move(grid)};
}

}  // namespace furlong
