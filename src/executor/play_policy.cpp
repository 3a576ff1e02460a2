#include "executor/play_policy.hpp"

#include <random>

namespace furlong {

std::vector<size_t> PlayPolicy::order(std::vector<size_t> variants, uint64_t seed) const {
  std::ranges::shuffle(variants, std::mt19937_64(seed));
  return variants;
}

}  // namespace furlong
