#include "model/run.hpp"

#include <fmt/chrono.h>
#include <chrono>
#include <random>

#include "model/metric.hpp"

namespace furlong {

Keys Run::keys_of(const Measurement& measurement) const {
  Keys keys = cell.with(measurement.keys);
  keys.set(benchmark_key, benchmark);
  keys.set(metric_key, measurement.metric);
  return keys;
}

void Run::end_as(const std::string& ending_status, const std::string& why) {
  ending.status = ending_status;
  ending.note = why;
  status = ending_status;
  evidence = why;
}

std::optional<double> Run::seconds_of(std::string_view metric) const {
  const Measurement* time = find(metric);
  return time != nullptr && time->value ? convert(*time->value, time->unit, "s") : std::nullopt;
}

const Measurement* Run::find(std::string_view metric) const {
  const auto found = std::ranges::find(measurements, metric, &Measurement::metric);
  return found == measurements.end() ? nullptr : &*found;
}

int64_t now_ms() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

uint64_t random_seed() {
  thread_local std::mt19937_64 source = [] {
    std::random_device device;
    std::seed_seq seeds{device(), device(), device(), device()};
    return std::mt19937_64(seeds);
  }();
  return source();
}

std::string new_id() {
  const int64_t ns = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  constexpr int64_t ns_per_ms = 1'000'000;
  constexpr unsigned random_bits = 44;
  return fmt::format("{:011x}{:05x}{:011x}", ns / ns_per_ms, ns % ns_per_ms, random_seed() >> (64 - random_bits));
}

std::string iso_time(int64_t ms) { return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<time_t>(ms / 1000))); }

std::string iso_date(int64_t ms) { return fmt::format("{:%F}", fmt::localtime(static_cast<time_t>(ms / 1000))); }

std::string iso_dates(int64_t first_ms, int64_t last_ms) {
  const std::string first = iso_date(first_ms);
  return first == iso_date(last_ms) ? first : first + " to " + iso_date(last_ms);
}

std::string cell_label(const std::string& benchmark, const Keys& cell) {
  return cell.empty() ? benchmark : benchmark + ' ' + cell.text();
}

std::string cell_identity(const std::string& benchmark, const Keys& cell) { return benchmark + '\0' + cell.identity(); }

}  // namespace furlong
