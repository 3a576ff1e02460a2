#include "base/text.hpp"
#include "base/units.hpp"

namespace furlong {
namespace {

/// The words of a name, which match a list in the plural too.
class NameWords {
 public:
  explicit NameWords(std::string_view name) : words_(words_of_name(name)) {}

  [[nodiscard]] bool has(const Strings& list) const {
    return std::ranges::any_of(words_, [&](const std::string& word) { return is_in(list, word); });
  }
  /// The last word says what a name is about: `read_time` is a time, and `time_series_insert` is not.
  [[nodiscard]] bool ends_with(const Strings& list) const { return !words_.empty() && is_in(list, words_.back()); }
  [[nodiscard]] bool empty() const { return words_.empty(); }

 private:
  static bool is_in(const Strings& list, const std::string& word) {
    return contains(list, word) || (word.ends_with('s') && contains(list, word.substr(0, word.size() - 1)));
  }

  Strings words_;
};

const Strings& words_for_costs() {
  static const Strings words = split_list("time, latency, duration, delay, overhead, cost, wait, usage, consumption");
  return words;
}

const Strings& words_for_speeds() {
  static const Strings words = split_list("throughput, bandwidth, bw, speed, speedup, score, goodput");
  return words;
}

/// `counted` is what the unit counts, unless that is bytes.
Better direction_of_rate(const NameWords& name, const NameWords& counted) {
  static const Strings failures = split_list(
      "error, err, fail, failed, failure, fault, miss, misses, missed, drop, dropped, loss, losses, lost, retry, "
      "retries, retransmit, retransmission, timeout, reject, rejected, stall, collision, conflict, abort, aborted, "
      "rollback, deadlock, exception, crash, crashes, leak, leaked, discard, discarded, underrun, overrun, throttled, "
      "oom");
  // A program does these on the side, and a benchmark of them wants many.
  static const Strings chores = split_list(
      "alloc, allocation, allocated, gc, garbage, switch, switches, migration, eviction, interrupt, wakeup, swap, "
      "growth, churn, reconnect, j, joule, dollar");
  const bool says_speed = name.has({"throughput", "bandwidth", "speed", "goodput"});
  // `drop_table` in ops/s is work and `dropped` in req/s is not, and no list of words tells the two apart.
  if (counted.has(failures) || (counted.empty() && name.ends_with(failures)))
    return says_speed || name.has({"no", "non", "without", "zero", "handled", "corrected"}) ? Better::neither
                                                                                            : Better::lower;
  if (name.has(failures) || name.has({"slow", "xx"})) return Better::neither;
  if (says_speed) return Better::higher;
  const bool is_chore = counted.empty() ? name.has(chores) : counted.has(chores);
  return is_chore || name.ends_with(words_for_costs()) ? Better::neither : Better::higher;
}

Better direction_of_amount(const NameWords& name, bool is_size) {
  static const Strings gains = split_list(
      "saved, saving, uptime, mtbf, mttf, battery, lifetime, remaining, headroom, available, avail, spare, slack");
  static const Strings work = split_list("free, freed, reclaimed, capacity, processed, rate");
  // A speed in ms is a time all the same, but one in GB has lost its "per second".
  const bool has_work = is_size && (name.has(work) || name.has(words_for_speeds()));
  return name.has(gains) || (has_work && !name.has(words_for_costs())) ? Better::neither : Better::lower;
}

}  // namespace

Better guess_direction(std::string_view name, std::string_view unit) {
  const Unit parsed = parse_unit(unit);
  const NameWords words(name);
  // "GB/s/GPU" is a rate too, and in "GB/H" an hour is meant.
  const std::vector<std::string_view> divisors = split(parsed.under, '/');
  if (std::ranges::any_of(divisors, [](std::string_view each) { return parse_unit(lower(each)).over == "s"; })) {
    return parsed.over == "s" ? Better::neither
                              : direction_of_rate(words, NameWords(parsed.over == "B" ? "" : parsed.over));
  }
  // Bytes for each operation are a cost, but those for each cycle or watt are a speed.
  static const Strings resources = split_list("cycle, cyc, clock, clk, tick, w, watt, j, joule, usd, dollar");
  const bool is_amount =
      parsed.over == "s" || (parsed.over == "B" && !NameWords(parsed.under).has(resources) && parsed.under != "$");
  return is_amount ? direction_of_amount(words, parsed.over == "B") : Better::neither;
}

}  // namespace furlong
