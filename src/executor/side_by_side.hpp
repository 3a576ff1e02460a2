#pragma once

#include <list>
#include <unordered_set>

#include "process/trace.hpp"
#include "provenance/places.hpp"

namespace furlong {

/// Keeps groups that run at once from sharing a file that one of them writes, since each could be measured on what the
/// other put there.
class SideBySide {
 public:
  class Group {
   public:
    /// `peek` gives what its commands that are still running have done.
    Group(std::string label, Strings ignored, std::function<std::vector<FileTrace>()> peek)
        : label_(std::move(label)), ignored_(std::move(ignored)), peek_(std::move(peek)) {}
    void add(const FileTrace& trace);

   private:
    friend SideBySide;

    std::string label_;
    Strings ignored_;
    std::function<std::vector<FileTrace>()> peek_;
    std::unordered_map<std::string, PathUse> writes_;  ///< By place.
    std::unordered_set<std::string> reads_;
  };

  explicit SideBySide(PathNames names) : names_(std::move(names)) {}

  Group& open(Group group) { return groups_.emplace_back(std::move(group)); }
  void close(const Group& group);
  /// Before a run is stored. Once it has failed, it fails for every group.
  void refuse_sharing(Group& group);

 private:
  /// Empty if there is none.
  [[nodiscard]] std::string file_that_disturbs(const Group& writer, const Group& other) const;

  PathNames names_;
  std::list<Group> groups_;
  std::string refusal_;
};

}  // namespace furlong
