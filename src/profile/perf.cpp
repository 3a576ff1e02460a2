// perf unwinds the stacks. Its own listing of inlined frames differs between versions, so that is left to addr2line.

#include <charconv>
#include <set>

#include "base/numbers.hpp"
#include "process/process_spec.hpp"
#include "process/tool.hpp"
#include "profile/stacks.hpp"

namespace furlong {
namespace {

/// From a line such as "  120f work (/path/program)". Both the symbol and the path may hold brackets.
CodePlace place_in(std::string_view line) {
  line = trim(line);
  CodePlace place{.code = Code::file_offset};
  const size_t space = std::min(line.find(' '), line.size());
  std::from_chars(line.begin(), line.begin() + space, place.address, 16);
  size_t object = line.find(" (/");
  if (object == line.npos) object = line.rfind(" (");
  if (object == line.npos || object < space) return place;
  place.symbol = trim(line.substr(space, object - space));
  place.object = line.substr(object + 2, line.size() - object - 3);
  return place;
}

/// Where programs and libraries lay in memory. perf 6.4 and later list the addresses there, and earlier ones the
/// offsets in the files.
class Mappings {
 public:
  /// From "PERF_RECORD_MMAP2 7/7: [0x5000(0x1000) @ 0x2000 fe:00 12 0]: r-xp /path/program".
  void add(std::string_view event) {
    const auto number_after = [&](std::string_view mark) {
      const std::string rest(event.substr(std::min(event.find(mark), event.size() - mark.size()) + mark.size()));
      return static_cast<uint64_t>(std::strtoull(rest.c_str(), nullptr, 16));
    };
    const size_t object = event.find(" /", event.find("]: "));
    if (object != event.npos)
      by_object_[event.substr(object + 1)].push_back({number_after("["), number_after("("), number_after("@ ")});
  }

  /// An offset can look like an address in a program that is not relocated, but never in a library.
  void turn_into_offsets(std::vector<CodePlace>& places) const {
    std::vector<std::pair<CodePlace*, uint64_t>> offsets;
    for (CodePlace& place : places) {
      const auto known = by_object_.find(place.object);
      if (known == by_object_.end()) continue;
      const auto mapping = std::ranges::find_if(
          known->second, [&](const Mapping& each) { return place.address - each.start < each.size; });
      if (mapping != known->second.end()) {
        offsets.emplace_back(&place, place.address - mapping->start + mapping->offset);
      } else if (std::ranges::any_of(known->second,
                                     [&](const Mapping& each) { return place.address - each.offset < each.size; })) {
        return;  // they are offsets already
      }
    }
    for (const auto& [place, offset] : offsets) place->address = offset;
  }

 private:
  struct Mapping {
    uint64_t start;
    uint64_t size;
    uint64_t offset;
  };
  std::map<std::string_view, std::vector<Mapping>> by_object_;
};

/// Each sample is a line "TID TIME: PERIOD", and then a line for each frame. A wait lasts until its thread is
/// switched in again, and counts only while every thread sleeps. To join a thread that works, or that is queued for a
/// core, is no wait.
class PerfReader {
 public:
  explicit PerfReader(Clock clock) : clock_(clock) {}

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
    mappings_.turn_into_offsets(stacks_.places);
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
    const double time = parse_double(trim(line.substr(space, colon - space))).value_or(time_);
    if (clock_ == Clock::waiting && time_ > 0 && awake_.empty()) stacks_.seconds_asleep += time - time_;
    time_ = time;
    const std::string_view rest = trim(line.substr(colon + 1));
    period_ = parse_double(rest).value_or(0);
    if (rest.starts_with("PERF_RECORD_MMAP")) mappings_.add(rest);
    follow_threads(rest);
  }

  /// A thread that is pushed off its core has "OUT preempt", and stays awake.
  void follow_threads(std::string_view event) {
    if (event == "PERF_RECORD_SWITCH IN") {
      awake_.insert(thread_);
      if (const auto wait = waits_.extract(thread_); wait && stacks_.seconds_asleep > wait.mapped().first)
        stacks_.costs[wait.mapped().second] += stacks_.seconds_asleep - wait.mapped().first;
    } else if (event == "PERF_RECORD_SWITCH OUT" || event.starts_with("PERF_RECORD_EXIT")) {
      awake_.erase(thread_);
    } else if (event.starts_with("PERF_RECORD_FORK")) {  // "(PID:TID):(PID:TID)", the child first
      const std::string_view child = event.substr(event.find(':') + 1);
      awake_.insert(child.substr(0, child.find(')')));
    } else if (event.starts_with("PERF_RECORD_COMM exec")) {
      awake_.insert(thread_);
    } else if (event.starts_with("PERF_RECORD_LOST")) {
      awake_.clear();  // a thread whose end was lost would hide every later wait
    }
  }

  void end_sample() {
    if (stack_.empty()) return;
    if (clock_ == Clock::running) {
      stacks_.costs[stack_] += period_ / 1e9;
    } else {
      waits_[thread_] = {stacks_.seconds_asleep, stack_};
    }
    stack_.clear();
  }

  Clock clock_;
  Stacks stacks_;
  Mappings mappings_;
  std::unordered_map<std::string_view, uint32_t> known_;
  std::map<std::string_view, std::pair<double, std::vector<uint32_t>>> waits_;
  std::set<std::string_view> awake_;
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
  Strings words{"perf", "script", "-i", file, "--no-inline", "--show-mmap-events", "-F", "tid,time,period,ip,sym,dso"};
  if (clock == Clock::waiting)
    append(words, Strings{"--show-switch-events", "--show-task-events", "--show-lost-events"});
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
