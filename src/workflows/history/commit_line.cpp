#include "workflows/history/commit_line.hpp"

namespace furlong {

CommitLine::CommitLine(std::vector<Commit> commits) : commits_(std::move(commits)) {
  for (size_t i = 0; i < commits_.size(); ++i) {
    by_hash_[commits_[i].hash] = i;
    by_tree_.emplace(commits_[i].tree, i);
  }
}

void CommitLine::add_fork(const std::string& tagged, const std::string& fork) {
  if (const auto found = by_hash_.find(fork); found != by_hash_.end()) forks_[tagged] = found->second;
}

std::optional<size_t> CommitLine::exact_position_of(const Commit& commit) const {
  const auto named = by_hash_.lower_bound(commit.hash);
  if (commit.hash.size() >= shortest_hash && named != by_hash_.end() && named->first.starts_with(commit.hash))
    return named->second;
  // A revert brings a tree back, so the subject decides among several, and after that the age.
  std::optional<std::pair<bool, size_t>> best;
  for (auto [same, end] = by_tree_.equal_range(commit.tree); same != end; ++same) {
    const std::pair rank(commits_[same->second].subject != commit.subject, same->second);
    best = std::min(rank, best.value_or(rank));
  }
  return best ? std::optional(best->second) : std::nullopt;
}

std::optional<size_t> CommitLine::position_of(const Commit& commit) const {
  const std::optional<size_t> position = exact_position_of(commit);
  if (position || commit.tag.empty() || commits_.empty()) return position;
  if (const auto fork = forks_.find(commit.hash); fork != forks_.end()) return fork->second;
  const auto later = std::ranges::find_if(commits_, [&](const Commit& each) { return each.date_ms > commit.date_ms; });
  return std::max<size_t>(later - commits_.begin(), 1) - 1;
}

const Commit& CommitLine::present(const Commit& commit) const {
  const std::optional<size_t> position = exact_position_of(commit);
  return position ? commits_[*position] : commit;
}

bool CommitLine::are_same(const Commit& a, const Commit& b) const {
  if (a.hash.empty() || b.hash.empty()) return a.hash == b.hash && a.date_ms == b.date_ms && a.date_ms != 0;
  const std::string& first = present(a).hash;
  const std::string& second = present(b).hash;
  return first.starts_with(second) || second.starts_with(first);
}

}  // namespace furlong
