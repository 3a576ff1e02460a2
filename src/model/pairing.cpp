#include "model/pairing.hpp"

#include <set>

namespace furlong {

void RoundLedger::add(const std::string& round_id, size_t members, const std::string& ending, size_t runs) {
  size_t& missing = missing_.try_emplace(round_id, members).first->second;
  if (ending != status::interrupted && ending != status::lost) missing -= std::min(missing, runs);
  if (missing == 0) missing_.erase(round_id);
}

std::vector<Round> pair_single_rounds(std::vector<std::vector<Run>>& runs) {
  std::map<std::string, std::vector<Run*>> shuffled;
  for (Run& run : runs | std::views::join) {
    if (!run.shuffle_id.empty() && run.round_id.empty() && run.status != status::lost)
      shuffled[run.shuffle_id].push_back(&run);
  }
  std::vector<Round> rounds;
  for (auto& [id, members] : shuffled) {
    if (members.size() < 2) continue;
    std::ranges::sort(members, {}, &Run::id);
    Round& round = rounds.emplace_back(Round{id, 0, {}});
    for (Run* run : members) {
      round.members.push_back(run->cell);
      run->round_id = id;
      run->state.paired = true;
    }
  }
  return rounds;
}

size_t draw_of(const std::vector<const Run*>& runs) {
  std::set<std::string> ids;
  for (const Run* run : runs) ids.insert(run->is_paired() ? run->round_id : run->shuffle_id);
  return ids.empty() || ids.contains("") ? 0 : std::hash<std::string>()(join({ids.begin(), ids.end()}));
}

}  // namespace furlong
