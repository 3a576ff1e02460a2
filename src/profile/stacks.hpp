#pragma once

#include <map>

#include "base/files.hpp"

namespace furlong {

/// How a profiler names a place.
enum class Code : std::uint8_t { address, file_offset, script, jvm };

struct CodePlace {
  std::string object{};  ///< The program or library, the script, or the class with its package.
  uint64_t address = 0;
  std::string symbol{};
  Code code = Code::address;
  /// In a script, the first line of the function, or 0 for its top level, and one of its last. On the JVM, the line.
  std::pair<int, int> lines{};
  bool is_nameless = false;

  auto operator<=>(const CodePlace&) const = default;
};

/// The costs of one run, by call stack.
struct Stacks {
  std::vector<CodePlace> places;
  std::map<std::vector<uint32_t>, double> costs;  ///< Each stack lists its places from the innermost.
  double seconds_asleep = 0;  ///< For how long no thread wanted a core. Only a profile of waits knows.

  uint32_t number_of(CodePlace place) {
    const auto [entry, is_new] = numbers_.try_emplace(place, static_cast<uint32_t>(places.size()));
    if (is_new) places.push_back(std::move(place));
    return entry->second;
  }

 private:
  std::map<CodePlace, uint32_t> numbers_;
};

/// What a profile is to show.
enum class Clock : std::uint8_t { running, waiting };

/// The words that start a command under perf.
Strings perf_words(const Path& file, Clock clock, int samples_a_second);
/// Whether perf is installed, and allowed to record this.
bool perf_works(Clock clock);
/// In seconds.
Stacks read_perf(const Path& file, Clock clock);
/// From the listing that `read_perf` asks perf for.
Stacks read_perf_listing(std::string_view listing, Clock clock);

/// Whether perf failed to unwind through the C library, so that its costs have no callers. Another run may work.
bool ends_in_c_library(const Stacks& stacks);

/// The options with which callgrind writes what `read_callgrind` needs.
Strings callgrind_options();
/// In instructions.
Stacks read_callgrind(const std::vector<Path>& files);

}  // namespace furlong
