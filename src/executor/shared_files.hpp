#pragma once

#include "executor/group_plan.hpp"
#include "process/wrapper.hpp"

namespace furlong {

/// Refuses runs that would be made at once and read from the same file, since each could get the other's numbers.
class SharedFileCheck {
 public:
  SharedFileCheck(Probes& probes, bool groups_run_at_once) : probes_(probes), groups_run_at_once_(groups_run_at_once) {}

  /// Most campaigns need no check, and working out their groups takes time.
  [[nodiscard]] bool concerns(const ReaderConfig& reader_config) const;
  void add(const GroupPlan& group);

 private:
  struct User {
    size_t group = 0;
    std::string label;
  };

  [[nodiscard]] std::string place_of(const Reader& reader, const Variant& variant);

  Probes& probes_;
  bool groups_run_at_once_;
  size_t groups_ = 0;
  std::map<std::string, User> users_;  ///< By place.
};

}  // namespace furlong
