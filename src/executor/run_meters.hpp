#pragma once

#include "executor/service.hpp"

namespace furlong {

/// What is measured of a group's runs besides their own processes: the machine, the service and the kernel's counters.
class RunMeters {
 public:
  /// Fails for a counter that is asked for and that this machine lacks.
  RunMeters(const GroupPlan& plan, Host& host, Service& service);

  /// Waits for as long as the campaign asks.
  void cool_down(const Variant& variant);
  // What these start may hold GPU memory for the runs, so that counts from before the first of them.
  void before_setup(const Variant& variant);
  void before_service(const Variant& variant);
  void before_prepare(const Variant& variant);
  /// Just before the command, whose supervision it adds to.
  void begin(const Variant& variant, Supervision& supervision);
  /// Just after it. Runs that were made at once share these two calls.
  void end(double seconds);
  /// For each of those runs that started.
  void add_to(Run& run, const Variant& variant, const Outcome& outcome);
  /// Once its output has been read.
  void review(const Run& run);

 private:
  Readings unused_memory(const Variant& variant, bool is_for_long);
  void wait_for_temperature(const Variant& variant, double below);

  const GroupPlan& plan_;
  Host& host_;
  Service& service_;
  Strings counters_;
  bool asks_for_sensors_;
  std::map<const Sensors*, Readings> unused_before_setup_;
  Readings unused_;  ///< This and the next are of the run in hand.
  Sensors* sensors_ = nullptr;
  std::vector<Measurement> measured_;
  std::string throttled_;
};

}  // namespace furlong
