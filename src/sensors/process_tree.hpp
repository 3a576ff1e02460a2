#pragma once

#include <map>

#include "model/run.hpp"
#include "sensors/informant.hpp"

namespace furlong {

/// The memory and CPU time of a service's processes during each run, here or behind its wrappers.
class ProcessTree : Immovable {
 public:
  struct Root {
    int64_t pid = 0;
    std::string mark{};        ///< Behind a wrapper: what its descendants have in their environment.
    std::string start_time{};  ///< There it also tells whether a second look sees the same process by this id.
  };

  ProcessTree(const Wrappers& wrappers, const Path& folder, Root root);

  void begin();
  /// Looks for processes that do not last until the end, as often as that is cheap.
  void poll();
  /// Nothing if it cannot be told.
  std::vector<Measurement> end();

 private:
  struct Process {
    std::string name{};
    std::string start_time{};
    double own_seconds = 0;
    double reaped_seconds = 0;
    double bytes = 0;
    double peak_bytes = 0;
    bool ignores_children = false;  ///< The kernel reaps them, and drops their time.
  };
  using Processes = std::map<int64_t, Process>;

  void hear(std::string_view line);
  void take_look();
  [[nodiscard]] static double seconds_of(const Processes& processes);

  Root root_;
  Processes heard_;
  Processes at_start_;
  Processes last_;
  bool is_known_ = false;
  double peak_bytes_ = 0;
  double between_looks_ = 0;
  double next_look_ = 0;
  Informant informant_;
};

}  // namespace furlong
