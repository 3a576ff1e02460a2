#include "analysis/rivalry.hpp"

#include <map>

namespace furlong {

std::unique_ptr<Rivalry> Rivalry::hold(std::vector<Entrant> entrants, const Metrics& metrics, const Keys& baseline) {
  const auto has_played = [](const Entrant& each) { return std::ranges::any_of(each.runs, &Run::is_paired); };
  const bool has_rounds = std::ranges::any_of(entrants, has_played);
  // Of the many cells of a search, only the finalists are ever in a round.
  std::erase_if(entrants, [&](const Entrant& each) {
    return has_rounds && !each.has_rounds && !has_played(each) && (baseline.empty() || !each.cell.includes(baseline));
  });
  const size_t size = entrants.size();
  if (size < 2 || (!has_rounds && std::ranges::none_of(metrics.declared(), &Metric::exact))) return nullptr;

  std::vector<Keys> variants;
  std::map<std::string, std::vector<const Run*>> rounds;
  std::vector<const Run*> latest(size);
  for (size_t i = 0; i < size; ++i) {
    variants.push_back(std::move(entrants[i].cell));
    for (const Run& run : entrants[i].runs) {
      if (run.is_paired()) rounds.try_emplace(run.round_id, size).first->second[i] = &run;
      if (run.usable()) latest[i] = &run;
    }
  }
  Contest contest(metrics, std::move(variants), baseline);
  for (const auto& [id, members] : rounds) contest.add_round(members);
  if (rounds.empty()) contest.add_round(latest, false);
  return std::make_unique<Rivalry>(std::move(contest));
}

Rivalry::Rivalry(Contest contest) : contest_(std::move(contest)) {
  for (const Contest::Series& each : contest_.series())
    series_.emplace(series_identity(each.metric.name, each.keys), series_.size());
  for (const Keys& each : contest_.variants()) variants_.emplace(each.identity(), variants_.size());
}

const Contest::Series* Rivalry::series_of(const std::string& metric, const Keys& output_keys) const {
  const auto found = series_.find(series_identity(metric, output_keys));
  return found == series_.end() ? nullptr : &contest_.series()[found->second];
}

std::optional<size_t> Rivalry::variant_of(const Keys& cell) const {
  const auto found = variants_.find(cell.identity());
  return found == variants_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Judgement> Rivalry::judge(const std::string& metric, const Keys& output_keys, const Keys& reference,
                                        const Keys& other, size_t comparisons) const {
  const Contest::Series* series = series_of(metric, output_keys);
  const std::optional<size_t> from = variant_of(reference);
  const std::optional<size_t> to = variant_of(other);
  const std::optional<size_t> at = series != nullptr && from && to ? contest_.matchup_of(*from, *to) : std::nullopt;
  if (!at || contest_.pair(*series, *at).rounds() == 0) return std::nullopt;
  const Judgement judgement = contest_.judge(*series, *at, comparisons);
  return contest_.matchups()[*at].baseline == from ? judgement : judgement.reversed();
}

}  // namespace furlong
