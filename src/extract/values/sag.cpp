#include "extract/values/sag.hpp"

#include "base/averages.hpp"

namespace furlong {

std::optional<double> sag_of(std::span<const double> samples, Better better) {
  constexpr double least_loss = 0.02;
  if (samples.size() < 2 || better == Better::neither || std::ranges::min(samples) <= 0) return std::nullopt;
  const size_t third = std::max<size_t>(samples.size() / 3, 1);
  const auto speed = [&](double value) { return better == Better::higher ? value : 1 / value; };
  const std::vector<double> early = mapped(samples.first(third), speed);
  const std::vector<double> late = mapped(samples.last(third), speed);
  const double change = median(late) / median(early) - 1;
  // Among many samples noise alone can part two medians, but hardly the bulk of two thirds.
  const bool lie_apart = percentile(late, 90) < percentile(early, 10);
  return change < -least_loss && lie_apart ? std::optional(change) : std::nullopt;
}

}  // namespace furlong
