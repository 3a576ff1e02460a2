#pragma once

#include "profile/stacks.hpp"
#include "shell/command.hpp"

namespace furlong {

/// The profilers of Python, Node and the JVM. Variables start them in every such process of a command, however deep
/// that lies, and each process leaves its profile in a folder.
class RuntimeProfilers {
 public:
  /// About what the least of their samples stands for, in seconds.
  static constexpr double cost_of_sample = 0.002;

  /// `java` may be empty. Its folder has the program that reads a JVM's recordings.
  explicit RuntimeProfilers(const Path& java);

  [[nodiscard]] static bool can_profile(const Path& interpreter);
  [[nodiscard]] Command applied_to(Command command) const;
  /// In seconds, of the processes that have ended since the last call. Their files take the place of the folder `kept`.
  Stacks take(Clock clock, const Path& kept);
  /// Those that have given a profile.
  [[nodiscard]] const Strings& names() const { return names_; }

 private:
  void read_recording(const Path& file, Clock clock, Stacks& stacks) const;

  TemporaryFolder folder_;
  Path jfr_;
  Strings names_;
};

/// From what `jfr print` lists of a recording.
void read_flight_listing(std::string_view listing, Clock clock, Stacks& stacks);

}  // namespace furlong
