#pragma once

#include "cli/console.hpp"
#include "executor/progress.hpp"

namespace furlong {

/// Progress on stderr: a bar that is redrawn on a terminal, and plain lines elsewhere.
class ProgressDisplay : public Progress {
 public:
  enum class Style : std::uint8_t { bar, lines, quiet };

  explicit ProgressDisplay(Style style) : style_(style) {}

  static Style usual_style();

  void note(const std::string& text) override;
  void warn(const std::string& text) override;
  void expect(size_t runs, bool at_least, double seconds_each) override;
  void working_on(const std::string& label) override;
  void finished(const Run& run, bool will_retry) override;
  void round_done(const GroupScheduler& schedule, size_t comparisons) override;
  /// Takes the bar away, before results are printed.
  void finish() { bar_.erase(); }
  void tick() override { draw_bar(); }

 private:
  using Clock = std::chrono::steady_clock;
  static double since(Clock::time_point then) { return std::chrono::duration<double>(Clock::now() - then).count(); }

  [[nodiscard]] std::string counts() const;
  [[nodiscard]] std::string time_left() const;
  void draw_bar();

  Style style_;
  size_t done_ = 0;
  size_t failed_ = 0;
  size_t left_ = 0;
  bool at_least_ = false;
  double stored_seconds_each_ = 0;
  std::string label_;
  std::string interval_;
  StatusLine bar_;
  std::optional<Clock::time_point> started_;
  Clock::time_point label_since_;
  Clock::time_point last_finished_;
  Clock::time_point interval_made_ = Clock::now();
};

}  // namespace furlong
