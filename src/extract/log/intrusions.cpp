#include "extract/log/intrusions.hpp"

#include "extract/log/labels.hpp"

namespace furlong {
namespace {

/// NCCL and RCCL; glog and PyTorch; a date with a time; UCX; Open MPI; a level of severity.
const std::string message_start =
    R"([a-zA-Z][\w.-]*:\d+:\d+ \[\d+\] (?:\S+ )?[NR]CCL [A-Z]{4}|\[?[IWEF]\d{3,8} \d\d:\d\d:\d\d|)"
    R"(\[?20\d\d[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d|\[\d{10}\.\d+\] \[|\[[a-zA-Z][\w.-]*:\d{3,}\] |)"
    R"(\[(?:WARNING|WARN|ERROR|INFO|DEBUG)\]|(?:WARNING|WARN|ERROR|INFO|DEBUG|[Ww]arning):)";

const Pattern& any_message() {
  static const Pattern pattern(message_start);
  return pattern;
}

/// Such as "main: " or "# ", which the writer of the message may well have put there itself.
bool is_only_a_tag(std::string_view start_of_line) {
  static const Pattern tags(R"(\A\s*(?:(?:\S+:|\[[^\]]*\]|[#*=!<>-]+|[\d:.,/TZ+-]{8,}) +)*\z)");
  return tags.occurs_in(start_of_line);
}

/// Builds an alternative from the parts that are cut out of a text, in their order.
class Cuts {
 public:
  Cuts(std::string_view text, std::string sign, bool is_far_fetched)
      : text_(text), result_{"", std::move(sign), 0, is_far_fetched} {}

  void cut(size_t from, size_t to, std::string_view leftover = {}) {
    if (kept_until_ == 0) result_.offset = from;
    result_.text += text_.substr(kept_until_, from - kept_until_);
    kept_until_ = std::min(to, text_.size());
    if (!leftover.empty() && result_.leftovers.size() < 100) add_once(result_.leftovers, leftover);
  }

  void note_label(std::string_view label) {
    if (result_.labels.size() < 100) add_once(result_.labels, label);
  }

  void add_to(std::vector<Alternative>& alternatives) && {
    if (kept_until_ == 0) return;
    result_.text += text_.substr(kept_until_);
    alternatives.push_back(std::move(result_));
  }

 private:
  std::string_view text_;
  Alternative result_;
  size_t kept_until_ = 0;
};

/// A message that starts with a host's name may have taken the end of the word before it, and any number of its
/// letters.
void add_with_shorter_names(std::string_view text, size_t begin, size_t end, std::vector<Alternative>& alternatives) {
  constexpr size_t longest_word = 24;
  static const Pattern starts_with_host(R"(\A[\w.-]+:\d+:\d+ \[)");
  if (!starts_with_host.occurs_in(text.substr(begin, end - begin))) return;
  for (size_t start = begin + 1; start < std::min(text.find(':', begin), begin + longest_word); ++start) {
    Cuts cuts(text, "other output has split this line", true);
    cuts.cut(start, end + 1);
    std::move(cuts).add_to(alternatives);
  }
}

void add_without_messages(std::string_view text, std::vector<Alternative>& alternatives) {
  Cuts inside(text, "other output has split this line", false);
  Cuts after_tags(text, "other output has split this line", true);
  Cuts between(text, "this message stands between lines that belong together", true);
  bool is_first_split = true;
  for (auto message = any_message().find(text); message;) {
    const size_t line = text.substr(0, message->begin).rfind('\n') + 1;
    const size_t end = std::min(text.find('\n', message->begin), text.size());
    if (message->begin == line) {
      between.cut(line, end + 1);
      message = any_message().find(text.substr(0, end), message->end);  // a result may be such a message itself
    }
    if (message && end + 1 < text.size()) {
      const std::string_view before = text.substr(line, message->begin - line);
      if (std::exchange(is_first_split, false)) add_with_shorter_names(text, message->begin, end, alternatives);
      if (is_only_a_tag(before)) {
        after_tags.cut(message->begin, end + 1, trim(before));
      } else {
        inside.cut(message->begin, end + 1);
      }
    }
    message = any_message().find(text, end);
  }
  for (Cuts* cuts : {&inside, &after_tags, &between}) std::move(*cuts).add_to(alternatives);
}

/// Labels that are on most lines are gone already. Names that are numbered differ in their numbers, and ranks do not.
void add_without_labels(std::string_view text, std::vector<Alternative>& alternatives) {
  static const Pattern number(R"(\A *\d+: ?\z)");
  Cuts cuts(text, "only some lines have a label or a time stamp like this one", true);
  std::string_view rank;
  for (auto label = line_label().find(text); label; label = line_label().next(text, *label)) {
    const std::string_view found = text.substr(label->begin, label->end - label->begin);
    if (number.occurs_in(found) && !rank.empty() && trim(found) != rank) return;
    if (number.occurs_in(found)) {
      rank = trim(found);
    } else {
      cuts.note_label(found);
    }
    cuts.cut(label->begin, label->end);
  }
  std::move(cuts).add_to(alternatives);
}

}  // namespace

std::vector<Alternative> without_intrusions(std::string_view text) {
  std::vector<Alternative> alternatives;
  add_without_messages(text, alternatives);
  add_without_labels(text, alternatives);
  return alternatives;
}

}  // namespace furlong
