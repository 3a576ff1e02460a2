#include "stats/search_space.hpp"

#include <cmath>
#include <map>

#include "base/numbers.hpp"

namespace furlong {

SearchSpace::SearchSpace(std::span<const Keys> points) : size_(points.size()) {
  Strings keys;
  for (const Keys& point : points) {
    for (const auto& [key, value] : point) add_once(keys, key);
  }
  for (const std::string& key : keys) {
    if (Dimension dimension = dimension_of(points, key); dimension.values > 1)
      dimensions_.push_back(std::move(dimension));
  }
}

SearchSpace::Dimension SearchSpace::dimension_of(std::span<const Keys> points, const std::string& key) {
  std::map<std::string, uint32_t> ranks;
  for (const Keys& point : points) ranks.try_emplace(point.get(key));
  std::vector<std::pair<std::optional<double>, std::string>> values;
  values.reserve(ranks.size());
  for (const auto& [text, rank] : ranks) values.emplace_back(key_number(text), text);
  std::ranges::sort(values);
  for (uint32_t rank = 0; rank < values.size(); ++rank) ranks[values[rank].second] = rank;
  // One word among numbers, such as "auto", comes first and does not undo their order.
  Dimension dimension{{}, values.size(), values.size() < 3 || values[1].first.has_value()};
  for (const Keys& point : points) dimension.ranks.push_back(ranks[point.get(key)]);
  return dimension;
}

std::vector<float> SearchSpace::likeness_to(size_t point) const {
  constexpr double for_any_difference = 0.15;
  constexpr double for_the_whole_scale = 0.5;
  // With few dimensions, each must tell more of the points apart.
  const double stretch = std::clamp(6.0 / static_cast<double>(std::max<size_t>(dimensions_.size(), 1)), 0.4, 6.0);
  std::vector<float> likeness(size_, 1);
  for (const Dimension& dimension : dimensions_) {
    const double own = dimension.ranks[point];
    std::vector<float> by_rank(dimension.values);
    for (uint32_t rank = 0; rank < dimension.values; ++rank) {
      const double gap = dimension.is_scale ? std::abs(rank - own) / static_cast<double>(dimension.values - 1) : 0.5;
      const double distance = for_any_difference * std::min(stretch, 1 / stretch) + for_the_whole_scale * stretch * gap;
      by_rank[rank] = rank == dimension.ranks[point] ? 1 : static_cast<float>(std::exp(-distance));
    }
    for (size_t other = 0; other < size_; ++other) likeness[other] *= by_rank[dimension.ranks[other]];
  }
  return likeness;
}

}  // namespace furlong
