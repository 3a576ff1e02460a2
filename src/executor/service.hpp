#pragma once

#include "executor/host.hpp"

namespace furlong {

/// A server that is kept alive while clients are measured.
class Service {
 public:
  explicit Service(Host& host) : host_(host) {}

  /// Starts the variant's service and waits until it is ready. Returns why not.
  SetupFailure start(const Variant& variant, int64_t output_limit, bool is_traced);
  [[nodiscard]] bool is_started() const { return launcher_.has_value(); }
  [[nodiscard]] bool dies_within(double seconds) const { return launcher_->ends_within(seconds); }
  /// Returns how it had ended by itself, with the end of its log, unless it was alive.
  SetupFailure stop();

  /// What it has done since this was last asked, if it is traced.
  std::vector<FileTrace> take_traces();
  FileTrace peek() { return launcher_ ? launcher_->trace(protocol::TraceOrder::peek) : FileTrace{}; }

  [[nodiscard]] Path log() const { return host_.capture / "service.log"; }

 private:
  Outcome ask_if_ready(const Command& ready, double most_seconds);

  Host& host_;
  ProcessSpec spec_;
  Supervision supervision_;
  std::optional<Launcher> launcher_;
  std::vector<FileTrace> last_traces_;  ///< Of those that were stopped.
};

}  // namespace furlong
