#pragma once

#include <cmath>

#include "sensors/informant.hpp"
#include "sensors/tally.hpp"

namespace furlong {

/// The sensors of one machine. Nothing is polled between runs, or during a short one, except by nvidia-smi itself.
class Sensors : Immovable {
 public:
  /// How often `poll` wants to be called during a run. Three polls last just over a second, so NVIDIA's means join
  /// up, while single readings fall on every phase of work that pulses at a round rate.
  static constexpr double poll_seconds = 0.345;

  /// `way` leads to the machine.
  Sensors(Wrappers way, Path folder) : way_(std::move(way)), folder_(std::move(folder)) {}

  /// A quick look, so that nothing is started on a machine without any.
  static bool may_be_here();
  /// Whether `refresh` has shown that there is nothing to read.
  [[nodiscard]] bool has_none() const;

  /// Takes fresh readings, and starts the reading if need be. It waits longer for that if they `are_needed`.
  void refresh(bool are_needed, bool awaits_nvidia = false);
  /// Whatever has run since the last readings may have changed them.
  void expire() { refreshed_ = 0; }
  /// The GPUs' memory before a run or a helper of it starts. One that `is_for_long` serves many runs.
  Readings unused_memory(bool are_needed, bool is_for_long);
  /// Before each run.
  void settle(bool are_needed);
  void begin(Readings unused);
  void poll();
  /// As soon as the run has ended.
  void stop_clock(double seconds);
  /// Absent for a run that was too short to have been looked at.
  std::optional<Tally> end(double seconds);

  /// Of the hottest CPU or GPU, just now.
  std::optional<double> temperature();
  /// Whether one has ever been read, or a sensor hangs.
  [[nodiscard]] bool may_know_temperature() const;
  /// How the GPUs are set.
  [[nodiscard]] Keys facts() const;
  /// A GPU cannot be reset while nvidia-smi runs. `refresh` starts that again.
  void let_go_of_gpus();

 private:
  void start();
  void hear(std::string_view line);
  void await_nvidia(double most_seconds);
  /// A driver frees the memory of a process a while after its end, and nvidia-smi tells of that later still.
  void await_release(double& usual_bytes, double most_seconds, bool are_needed);

  Wrappers way_;
  Path folder_;
  std::optional<Informant> informant_;
  ReadingParser parser_;
  Readings latest_;
  Readings unused_;
  std::optional<Tally> tally_;  ///< From the first poll of a run on.
  double unused_bytes_ = HUGE_VAL;
  double resting_bytes_ = HUGE_VAL;  ///< Between runs, with their helpers.
  double last_run_seconds_ = 0;
  double begun_ = 0;
  double started_ = 0;
  double refreshed_ = 0;
  double heard_ = 0;    ///< When lines were last taken in.
  double ordered_ = 0;  ///< The time of the files' values, which are taken in later.
  double next_dear_read_ = 0;
  size_t nvidia_lines_ = 0;
  bool has_nvidia_ = false;
  bool is_nvidia_late_ = false;
  bool has_read_any_ = false;
  bool knows_temperature_ = false;
};

}  // namespace furlong
