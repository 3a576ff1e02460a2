#include "stats/verdict.hpp"

#include <algorithm>
#include <array>

namespace furlong {

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 4> names{"inconclusive", "same", "better", "worse"};
  return names.at(static_cast<size_t>(verdict));
}

std::string_view basis_name(Basis basis) {
  constexpr std::array<std::string_view, 7> names{"",      "betting",  "separation", "stalls",
                                                  "exact", "cpu_time", "same_bytes"};
  return names.at(static_cast<size_t>(basis));
}

double EvidenceLevel::factor() const {
  return static_cast<double>(std::max<size_t>(comparisons, 1)) * (height == Height::raised ? 10 : 1);
}

bool EvidenceLevel::allows_same_after(size_t rounds) const { return height == Height::usual || rounds >= 30; }

}  // namespace furlong
