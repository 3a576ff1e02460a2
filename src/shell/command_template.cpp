// Finds the placeholders of a shell command, and what kind of quoting surrounds each.

#include <deque>

#include "shell/template.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

class CommandScanner {
 public:
  explicit CommandScanner(std::string_view text) : rest_(text) {
    while (!rest_.empty()) {
      if (!placeholder()) step();
    }
  }

  std::vector<Template::Piece> pieces{1};

  [[nodiscard]] bool in_quotes() const {
    return frames_.back().quoting == Quoting::single_quotes || frames_.back().quoting == Quoting::double_quotes;
  }

 private:
  struct Frame {
    Quoting quoting = Quoting::bare;
    std::string closer{};  ///< The text, or for a here-document the line, that ends it.
  };

  static bool is_document(const Frame& frame) {
    return frame.quoting == Quoting::here_document || frame.quoting == Quoting::literal_document;
  }

  void copy(size_t size) {
    pieces.back().text += rest_.substr(0, size);
    rest_.remove_prefix(std::min(size, rest_.size()));
  }

  bool enter(std::string_view opener, Quoting quoting, std::string closer) {
    if (!rest_.starts_with(opener)) return false;
    copy(opener.size());
    frames_.push_back({quoting, std::move(closer)});
    return true;
  }

  [[nodiscard]] bool follows_variable() const {
    const std::string& before = pieces.back().text;
    const auto last = std::find_if_not(before.rbegin(), before.rend(), is_word);
    return last != before.rend() && *last == '$';
  }

  bool placeholder() {
    std::optional<Template::Piece> piece = take_placeholder(rest_);
    if (!piece) return false;
    if (std::optional<Slot>& slot = piece->slot) {
      slot->quoting = frames_.back().quoting;
      slot->in_backticks = contains(frames_ | std::views::transform(&Frame::closer), "`");
      slot->touches_syntax =
          follows_variable() || (slot->quoting == Quoting::bare && !rest_.empty() && is_one_of(rest_[0], "<>"));
      if (is_document(frames_.back())) slot->document_end = frames_.back().closer;
    }
    pieces.push_back(std::move(*piece));
    pieces.emplace_back();
    return true;
  }

  void step() {
    const Frame frame = frames_.back();
    if (rest_[0] == '\n' && (is_document(frame) || frame.quoting == Quoting::bare)) {
      new_line();
    } else if (!is_document(frame) && !frame.closer.empty() && rest_.starts_with(frame.closer)) {
      copy(frame.closer.size());
      frames_.pop_back();
    } else if (frame.quoting == Quoting::single_quotes || frame.quoting == Quoting::literal_document) {
      copy(rest_.starts_with("${") ? 2 : 1);
    } else if (rest_.starts_with("\\${")) {
      copy(3);
    } else if (rest_[0] == '\\' || rest_.starts_with("${")) {
      copy(2);
    } else if (!enter("$((", Quoting::arithmetic, "))") && !enter("$(", Quoting::bare, ")") &&
               !enter("`", Quoting::bare, "`") && !open_unquoted(frame)) {
      copy(1);
    }
  }

  /// What only has a meaning outside quotes.
  bool open_unquoted(const Frame& frame) {
    if (frame.quoting == Quoting::arithmetic) return enter("(", Quoting::arithmetic, ")");
    if (frame.quoting != Quoting::bare) return false;
    const std::string& before = pieces.back().text;
    const bool starts_word = before.empty() ? pieces.size() == 1 : is_space(before.back()) || before.back() == ';';
    if (rest_[0] == '#' && starts_word) {
      copy(rest_.find('\n'));
    } else if (rest_.starts_with("<<<")) {
      copy(3);
    } else if (rest_.starts_with("<<")) {
      announce_document();
    } else {
      return enter("'", Quoting::single_quotes, "'") || enter("\"", Quoting::double_quotes, "\"") ||
             enter("(", Quoting::bare, ")");
    }
    return true;
  }

  void announce_document() {
    copy(rest_.find_first_not_of("- \t", 2));
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\n;&|<>)"));
    const std::string end = join(split_words(word).value_or(Strings{}), "");
    documents_.push_back({end == word ? Quoting::here_document : Quoting::literal_document, end});
    copy(word.size());
  }

  void new_line() {
    copy(1);
    if (!is_document(frames_.back())) {
      if (documents_.empty()) return;
      frames_.push_back(std::move(documents_.front()));
      documents_.pop_front();
    }
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    if (trim(line) == frames_.back().closer) {
      copy(line.size());
      frames_.pop_back();
    }
  }

  std::string_view rest_;
  std::vector<Frame> frames_{1};
  std::deque<Frame> documents_;  ///< Announced on this line, and starting on the next.
};

}  // namespace

Template Template::command(std::string_view text, Place place) {
  CommandScanner scanner(trim(text));
  if (scanner.in_quotes()) {
    fail(place, "a quote in this command is never closed; close it, or write \\' for a plain apostrophe");
  }
  return {std::move(scanner.pieces), std::move(place)};
}

}  // namespace furlong
