// Replays the search of `furlong tune` on spaces in which every cell's cost is known.
// Usage: search [FILE.csv...], where the last column is the cost, and is empty for a cell that failed.

#include "stats/search.hpp"

#include <chrono>
#include <cmath>
#include <functional>
#include <random>

#include "base/averages.hpp"
#include "base/csv.hpp"
#include "base/files.hpp"
#include "base/numbers.hpp"

namespace furlong {
namespace {

struct KnownSpace {
  std::string name;
  std::vector<Keys> points{};
  std::vector<double> costs{};  ///< Infinite for a failure.
  size_t trials = 100;
};

KnownSpace measured_space(const Path& file) {
  KnownSpace space{file.stem()};
  const CsvTable table = parse_csv(read_file(file));
  for (const CsvRow& row : table.rows) {
    Keys& point = space.points.emplace_back();
    for (size_t i = 0; i + 1 < table.header.cells.size(); ++i) point.set(table.header.cells[i], row.cells.at(i));
    space.costs.push_back(row.cells.size() > point.size() ? parse_double(row.cells.back()).value_or(HUGE_VAL)
                                                          : HUGE_VAL);
  }
  return space;
}

using CostAt = std::function<double(const std::vector<double>&)>;

/// The cost is given coordinates from 0 to 1.
KnownSpace grid(const std::string& name, size_t axes, size_t values, size_t trials, const CostAt& cost) {
  KnownSpace space{.name = name, .trials = trials};
  for (size_t number = 0; number < static_cast<size_t>(std::pow(values, axes)); ++number) {
    Keys& point = space.points.emplace_back();
    std::vector<double> place;
    for (size_t axis = 0, rest = number; axis < axes; ++axis, rest /= values) {
      point.set(std::to_string(axis), std::to_string(rest % values));
      place.push_back(static_cast<double>(rest % values) / static_cast<double>(values - 1));
    }
    space.costs.push_back(cost(place));
  }
  return space;
}

double bowl(const std::vector<double>& place) {
  double cost = 1;
  for (size_t axis = 0; axis < place.size(); ++axis)
    cost += 4 * std::pow(place[axis] - 0.3 - 0.1 * static_cast<double>(axis), 2);
  return cost;
}

double cliff(const std::vector<double>& x) {
  return x[0] + x[1] > 1.1 ? HUGE_VAL : 1 / ((0.1 + x[0]) * (0.3 + x[1])) + x[2];
}

double ripples(const std::vector<double>& x) {
  return bowl(x) * (1.3 + 0.3 * std::sin(17 * x[0]) * std::cos(11 * x[1]));
}

double flags(const std::vector<double>& x) {
  return 2 - 0.4 * x[1] + 0.3 * x[4] - 0.3 * x[2] * x[7] + 0.1 * x[9] - 0.05 * x[11];
}

struct Replay {
  double ratio = 0;  ///< Of the true cost of the cell that it ends with, to the best.
  double longest_choice = 0;
};

/// As `tune` does, it ends by measuring the best three again in seven rounds.
Replay replay(const KnownSpace& known, const SearchSpace& space, uint64_t seed, double noise, bool at_random) {
  std::mt19937_64 random(seed + 1000);
  const auto measure = [&](size_t point) {
    return std::log(known.costs[point]) + noise * std::normal_distribution()(random);
  };
  Search search(space, seed);
  Replay result;
  std::vector<Trial> trials;
  std::vector<Trial> blind;
  while (trials.size() < known.trials) {
    const auto start = std::chrono::steady_clock::now();
    const size_t point = search.next(at_random ? blind : trials).value_or(0);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    result.longest_choice = std::max(result.longest_choice, taken.count());
    trials.push_back({point, std::isinf(known.costs[point]) ? std::nullopt : std::optional(measure(point))});
    blind.push_back({point});
  }
  std::ranges::sort(trials, {}, [](const Trial& trial) { return trial.cost.value_or(HUGE_VAL); });
  std::pair<double, size_t> winner{HUGE_VAL, trials.front().point};
  for (const Trial& finalist : std::span(trials).first(3)) {
    std::vector<double> again(7);
    for (double& cost : again) cost = measure(finalist.point);
    winner = std::min(winner, {median(again), finalist.point});
  }
  result.ratio = known.costs[winner.second] / std::ranges::min(known.costs);
  return result;
}

/// Returns the geometric means of the medians over the seeds: without noise, with 3%, and of a random search.
std::vector<double> print_table(const std::vector<KnownSpace>& spaces) {
  constexpr uint64_t seeds = 31;
  std::vector<double> means(3, 1);
  fmt::print(
      "\n| Space | Cells | Trials | Search | With 3% noise | Random | Longest choice "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const KnownSpace& known : spaces) {
    const SearchSpace space(known.points);
    std::vector<double> medians;
    double longest = 0;
    for (size_t way = 0; way < means.size(); ++way) {
      std::vector<double> ratios;
      for (uint64_t seed = 1; seed <= (space.size() < 50'000 ? seeds : 5); ++seed) {
        const Replay outcome = replay(known, space, seed, way == 1 ? 0.03 : 0, way == 2);
        ratios.push_back(outcome.ratio);
        longest = std::max(longest, outcome.longest_choice);
      }
      medians.push_back(median(ratios));
      means[way] *= std::pow(medians.back(), 1 / static_cast<double>(spaces.size()));
    }
    fmt::print("| {} | {} | {} | {:.3f} | {:.3f} s |\n", known.name, space.size(), known.trials,
               fmt::join(medians, " | "), longest);
  }
  fmt::print("| Geometric mean | | | {:.3f} | |\n", fmt::join(means, " | "));
  return means;
}

}  // namespace
}  // namespace furlong

int main(int count, char** words) try {
  using namespace furlong;
  print_table({grid("A bowl in 1 axis", 1, 64, 12, bowl), grid("A bowl in 5 axes", 5, 10, 100, bowl),
               grid("Best at the edge of failure", 3, 12, 30, cliff), grid("Ripples", 2, 40, 40, ripples),
               grid("12 flags, of which 6 matter", 12, 2, 30, flags)});
  std::vector<KnownSpace> measured;
  for (const char* file : std::span(words, count).subspan(1)) measured.push_back(measured_space(file));
  if (measured.empty()) return 0;
  const std::vector<double> means = print_table(measured);
  return means[0] <= 1.05 && means[1] <= 1.10 ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
