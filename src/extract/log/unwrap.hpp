#pragma once

#include <map>

#include "extract/log/log_search.hpp"

namespace furlong {

/// Gets at output that a tool has wrapped, piece by piece, in a member of JSON objects.
class Unwrapper {
 public:
  using Complain = std::function<void(const std::string&)>;

  explicit Unwrapper(Complain complain) : complain_(std::move(complain)) {}

  /// The logs with those pieces in place of the objects. Other lines stay, and lines keep their numbers where they can.
  /// The result refers to this object. Without a `member`, it is the logs themselves.
  Logs unwrap(Logs logs, const std::string& member);

 private:
  struct Unwrapped {
    std::optional<Log> log;  ///< Absent if nothing is wrapped.
    std::string problem;
  };

  static Unwrapped unwrap_one(const Log& log, const std::string& member);

  Complain complain_;
  std::map<std::pair<Path, std::string>, Unwrapped> known_;
};

}  // namespace furlong
