// perf unwinds the stacks. Its own listing of inlined frames differs between versions, so that is left to addr2line.

#include <charconv>

#include "base/numbers.hpp"
#include "process/process_spec.hpp"
#include "process/tool.hpp"
#include "profile/stacks.hpp"

namespace furlong {
namespace {

/// From a line such as "  120f work (/path/program)". Both the symbol and the path may hold brackets.
CodePlace place_in(std::string_view line) {
  line = trim(line);
  CodePlace place;
  const size_t space = std::min(line.find(' '), line.size());
  std::from_chars(line.begin(), line.begin() + space, place.address, 16);
  size_t object = line.find(" (/");
  if (object == line.npos) object = line.rfind(" (");
  if (object == line.npos || object < space) return place;
  place.symbol = trim(line.substr(space, object - space));
  place.object = line.substr(object + 2, line.size() - object - 3);
  return place;
}

/// A thread that was pushed off its core did not choose to wait.
bool is_preemption(const CodePlace& place) {
  return place.object.starts_with("[kernel") &&
         std::ranges::any_of(Strings{"preempt", "cond_resched", "exit_to_user_mode"},
                             [&](const std::string& word) { return has_text(place.symbol, word); });
}

/// Each sample is a line "TID TIME: PERIOD", and then a line for each frame. A wait lasts until its thread is
/// switched in again.
class PerfReader {
 public:
  explicit PerfReader(Clock clock) : clock_(clock) { stacks_.has_file_offsets = true; }

  Stacks read(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      if (line.starts_with('\t')) {
        add_frame(line);
      } else if (!trim(line).empty()) {
        end_sample();
        begin_sample(trim(line));
      }
    }
    end_sample();
    return std::move(stacks_);
  }

 private:
  void add_frame(std::string_view line) {
    const auto [entry, is_new] = known_.try_emplace(line);
    if (is_new) entry->second = stacks_.number_of(place_in(line));
    stack_.push_back(entry->second);
  }

  void begin_sample(std::string_view line) {
    const size_t space = std::min(line.find(' '), line.size());
    const size_t colon = line.find(':', space);
    if (colon == line.npos) return;
    thread_ = line.substr(0, space);
    time_ = parse_double(trim(line.substr(space, colon - space))).value_or(0);
    const std::string_view rest = trim(line.substr(colon + 1));
    period_ = parse_double(rest).value_or(0);
    if (!rest.starts_with("PERF_RECORD_SWITCH") || !has_text(rest, " IN")) return;
    if (const auto wait = waits_.extract(thread_)) stacks_.costs[wait.mapped().second] += time_ - wait.mapped().first;
  }

  void end_sample() {
    if (stack_.empty()) return;
    if (clock_ == Clock::running) {
      stacks_.costs[stack_] += period_ / 1e9;
    } else if (std::ranges::none_of(stack_, [&](uint32_t each) { return is_preemption(stacks_.places[each]); })) {
      waits_[thread_] = {time_, stack_};
    }
    stack_.clear();
  }

  Clock clock_;
  Stacks stacks_;
  std::unordered_map<std::string_view, uint32_t> known_;
  std::map<std::string_view, std::pair<double, std::vector<uint32_t>>> waits_;
  std::string_view thread_;
  double time_ = 0;
  double period_ = 0;
  std::vector<uint32_t> stack_;
};

}  // namespace

Strings perf_words(const Path& file, Clock clock, int samples_a_second) {
  Strings words{find_program("perf", {}),   "record", "--quiet", "--no-buildid", "--no-buildid-cache", "--no-bpf-event",
                "--call-graph=dwarf,16384", "-o",     file};
  const Strings event = clock == Clock::running ? Strings{"-e", "cpu-clock", "-F", std::to_string(samples_a_second)}
                                                : Strings{"-e", "context-switches:k", "-c", "1", "--switch-events"};
  append(words, event);
  words.emplace_back("--");
  return words;
}

bool perf_works(Clock clock) {
  if (find_program("perf", {}).empty()) return false;
  const TemporaryFolder scratch;
  Strings words = perf_words(scratch.path() / "perf.data", clock, 100);
  words.emplace_back("true");
  return static_cast<bool>(run_tool({.arguments = words, .timeout = 60}));
}

Stacks read_perf(const Path& file, Clock clock) {
  Strings words{"perf", "script", "-i", file, "--no-inline", "-F", "tid,time,period,ip,sym,dso"};
  if (clock == Clock::waiting) words.emplace_back("--show-switch-events");
  const ToolAnswer answer = run_tool({.arguments = words, .unset = {"DEBUGINFOD_URLS"}});
  // It also fails for a run that was too short for any sample.
  return answer ? read_perf_listing(answer.output, clock) : Stacks{};
}

Stacks read_perf_listing(std::string_view listing, Clock clock) { return PerfReader(clock).read(listing); }

/// perf 6.1 remembers where a process's parent had its libraries, and uses that place if it is the lower one. The
/// places are random, so a program that a shell has started loses every second profile.
bool ends_in_c_library(const Stacks& stacks) {
  const auto is_of_c_library = [&](uint32_t place) { return has_text(stacks.places[place].object, "/libc.so"); };
  double whole = 0;
  double stuck = 0;
  for (const auto& [stack, cost] : stacks.costs) {
    whole += cost;
    if (std::ranges::find_if(stack, is_of_c_library) == stack.end() - 1) stuck += cost;
  }
  return stuck > whole / 4;
}

}  // namespace furlong
