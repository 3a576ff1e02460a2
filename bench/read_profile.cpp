// Takes one profile through the steps of 'furlong explain', as both sides, so that speed.py can time them.
// Usage: read_profile perf|callgrind FILE FOLDER_OF_THE_PROGRAM

#include <fmt/core.h>

#include "profile/causes.hpp"

int main(int count, char** given) try {
  using namespace furlong;
  const Strings words(given, given + count);
  const Path file = words.at(2);
  Symbols symbols({words.at(3)}, {});
  const Profile profile =
      symbols.resolve(words.at(1) == "perf" ? read_perf(file, Clock::running) : read_callgrind({file}));
  const ProfiledRounds rounds{{profile}, {profile}};
  fmt::print("{} stacks, {} causes, {} flames\n", profile.size(), find_causes(rounds, {}, symbols).size(),
             flames_of(rounds.base, rounds.head).size());
  return profile.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
