#include "executor/campaign_scheduler.hpp"
#include "process/turns.hpp"

namespace furlong {

CampaignScheduler::CampaignScheduler(std::span<const GroupScheduler> groups, size_t other_comparisons,
                                     std::optional<Pace::Clock::time_point> deadline)
    : groups_(groups), other_comparisons_(other_comparisons), deadline_(deadline) {}

size_t CampaignScheduler::comparisons() const {
  size_t total = other_comparisons_;
  for (const GroupScheduler& group : groups_) total += group.comparisons();
  return total;
}

std::vector<size_t> CampaignScheduler::pending() const {
  const size_t total = comparisons();
  std::vector<size_t> indexes;
  for (size_t i = 0; i < groups_.size(); ++i) {
    if (groups_[i].wants_more(total)) indexes.push_back(i);
  }
  return indexes;
}

void CampaignScheduler::run(const Play& play, const std::function<uint64_t()>& seed) {
  while (play_pass(pending(), play, seed) && !out_of_time()) {
  }
}

bool CampaignScheduler::play_pass(const std::vector<size_t>& pass, const Play& play,
                                  const std::function<uint64_t()>& seed) {
  const auto is_unseen = [&](size_t index) { return groups_[index].is_unseen(); };
  size_t known = comparisons() - other_comparisons_;
  auto seen = static_cast<size_t>(
      std::ranges::count_if(groups_, [](const GroupScheduler& group) { return group.comparisons() > 0; }));
  auto unseen = static_cast<size_t>(std::ranges::count_if(pass, is_unseen)) + unseen_elsewhere_;
  auto sharers = std::ranges::count_if(pass, [&](size_t index) { return groups_[index].policy().is_auto(); });

  bool progressed = false;
  const auto play_one = [&](size_t index, size_t worker) {
    const GroupScheduler& group = groups_[index];
    const size_t had = group.comparisons();
    const bool was_unseen = is_unseen(index);
    // The counts take this group in as it stood, since others may be playing beside it.
    const auto projected = [&](size_t own) {
      const size_t with_this = seen + (had == 0 ? 1 : 0);
      return other_comparisons_ + (known - had + own) * (with_this + unseen - (was_unseen ? 1 : 0)) / with_this;
    };
    Pace pace{projected, std::nullopt, seed};
    if (deadline_ && group.policy().is_auto()) {
      const auto at_once = std::clamp<std::ptrdiff_t>(std::ssize(cpu_sets_), 1, sharers);
      pace.deadline = Pace::Clock::now() + (*deadline_ - Pace::Clock::now()) / sharers-- * at_once;
    }
    if (!pace.deadline || !out_of_time()) {
      const int before = group.rounds_done();
      play(index, pace, worker);
      progressed |= group.rounds_done() != before;
    }
    known += group.comparisons() - had;
    seen += had == 0 && group.comparisons() > 0 ? 1 : 0;
    unseen -= was_unseen ? 1 : 0;
  };
  size_t next = 0;
  const auto work = [&](size_t worker) {
    while (next < pass.size()) play_one(pass[next++], worker);
  };
  cpu_sets_.empty() ? work(0) : take_turns(cpu_sets_, work);
  return progressed;
}

std::optional<Pace::Clock::time_point> deadline_after(std::optional<double> budget) {
  if (!budget) return std::nullopt;
  return Pace::Clock::now() +
         std::chrono::duration_cast<Pace::Clock::duration>(std::chrono::duration<double>(std::min(*budget, 1e9)));
}

}  // namespace furlong
