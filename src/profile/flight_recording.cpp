// The recorder drops each sample that finds a thread in one of the JVM's own routines, as when it copies an array. So
// a sample stands for all the time since its thread was last seen, and where samples fail, allocations show the place.

#include "base/numbers.hpp"
#include "base/units.hpp"
#include "profile/runtimes.hpp"

namespace furlong {
namespace {

/// From "a.b.Type.method(int, String) line: 12".
CodePlace method_in(std::string_view line) {
  const size_t end = line.find(')') + 1;
  const size_t dot = line.rfind('.', line.find('('));
  const auto number = static_cast<int>(parse_integer(line.substr(line.rfind(' ') + 1)).value_or(0));
  return {.object = std::string(line.substr(0, dot)),
          .symbol = std::string(line.substr(dot + 1, end - dot - 1)),
          .code = Code::jvm,
          .lines = {number, number}};
}

/// From "04:44:49.003", which a date may follow.
double seconds_of_day(std::string_view time) {
  double seconds = 0;
  for (const std::string_view part : split(time.substr(0, time.find(' ')), ':'))
    seconds = 60 * seconds + parse_double(part).value_or(0);
  return seconds;
}

/// From "100 ms" or "1 m 5 s".
double seconds_in(std::string_view duration) {
  const std::vector<std::string_view> words = split(duration, ' ');
  double seconds = 0;
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    const std::string unit(words[i + 1] == "m" ? "min" : words[i + 1]);
    seconds += convert(parse_double(words[i]).value_or(0), unit, "s").value_or(0);
  }
  return seconds;
}

class FlightReader {
 public:
  FlightReader(Clock clock, Stacks& stacks) : clock_(clock), stacks_(stacks) {}

  void read_line(std::string_view line) {
    const size_t equals = line.find(" = ");
    if (line.starts_with("jdk.")) {
      event_ = {.name = line};
    } else if (line == "}") {
      end_event();
    } else if (equals != line.npos) {
      read_field(trim(line.substr(0, equals)), line.substr(equals + 3));
    } else if (line.starts_with("    ") && has_text(line, ")")) {
      const auto [entry, is_new] = known_.try_emplace(line);
      if (is_new) entry->second = stacks_.number_of(method_in(trim(line)));
      event_.stack.push_back(entry->second);
    }
  }

 private:
  struct Event {
    std::string_view name{};
    std::string_view thread{};
    double start = 0;
    double duration = 0;
    std::vector<uint32_t> stack{};
  };

  void read_field(std::string_view name, std::string_view value) {
    if (name == "startTime") event_.start = seconds_of_day(value);
    if (name == "duration") event_.duration = seconds_in(value);
    if (name == "sampledThread" || name == "eventThread") event_.thread = value;
  }

  void end_event() {
    constexpr double period = RuntimeProfilers::cost_of_sample;
    if (event_.stack.empty()) return;
    double& seen = last_seen_.try_emplace(event_.thread, event_.start - period).first->second;
    const double gap = event_.start - seen;
    if (has_text(event_.name, "Allocation") && gap < 3 * period) return;
    const double cost = event_.duration == 0 ? gap : clock_ == Clock::waiting ? event_.duration : 0;
    if (cost > 0) stacks_.costs[event_.stack] += cost;
    seen = event_.start + event_.duration;
  }

  Clock clock_;
  Stacks& stacks_;
  Event event_;
  std::unordered_map<std::string_view, uint32_t> known_;
  std::unordered_map<std::string_view, double> last_seen_;  ///< By thread.
};

}  // namespace

void read_flight_listing(std::string_view listing, Clock clock, Stacks& stacks) {
  FlightReader reader(clock, stacks);
  for (const std::string_view line : split(listing, '\n')) reader.read_line(line);
}

}  // namespace furlong
