#pragma once

#include <chrono>

#include "report/document.hpp"

namespace furlong {

/// Results go to stdout. They are buffered until `flush_results`, which fails if they cannot be written.
void print(std::string_view text);
void flush_results();
/// For a line with users' text that is no report, so its paths stay as they are.
void print_line(std::string_view text, Tone tone = Tone::plain);
/// As Markdown for the format `md`, and else as text that fits the terminal.
void print(const Document& document, std::string_view format = "text");

/// Progress and warnings go to stderr, where a failure to write must not stop a campaign.
void tell(std::string_view text);
void tell_line(std::string_view text);
void tell_warning(std::string_view text);
void tell_error(std::string_view text);

/// The width and colours of stdout or stderr. NO_COLOR turns colours off, and COLUMNS sets a width.
Terminal terminal_of(int descriptor);
/// The width to which a document in this format must keep on stdout; 0 for no limit.
inline size_t width_for(std::string_view format) { return format == "text" ? terminal_of(1).width : 0; }
/// Whether stderr can show a line that is redrawn.
bool can_redraw();
void force_colour(bool colour);

/// Nobody reads stdout any more, as after `| head`. That needs no message.
struct ReaderLeft : std::exception {};

/// A line on stderr that is drawn over and over, and is gone when its owner is.
class StatusLine : Immovable {
 public:
  ~StatusLine() { erase(); }

  void draw(std::string_view text);
  void erase();
  /// Ten times a second is enough for the eye.
  [[nodiscard]] bool is_due() const;

 private:
  std::optional<std::chrono::steady_clock::time_point> drawn_;
};

}  // namespace furlong
