#include "cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/numbers.hpp"
#include "base/unicode.hpp"

namespace furlong {
namespace {

std::string pending_results;
std::optional<bool> forced_colour;

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t put = write(descriptor, text.data(), text.size());
    if (put < 0 && errno != EINTR) return false;
    if (put > 0) text.remove_prefix(static_cast<size_t>(put));
  }
  return true;
}

/// Lines after the first, such as those from a log, stand behind a bar.
std::string safe_lines(std::string_view text) {
  const std::string shown = redacted(text, Audience::user);
  Strings lines;
  for (const std::string_view line : split(shown, '\n')) lines.push_back(printable(line, Audience::user));
  return join(lines, "\n  | ") + '\n';
}

}  // namespace

void print(std::string_view text) {
  pending_results += text;
  if (pending_results.size() >= 65536) flush_results();
}

void print_line(std::string_view text, Tone tone) {
  print(terminal_of(STDOUT_FILENO).paint(without_runner_commands(printable(text, Audience::user)), tone) + '\n');
}

void flush_results() {
  if (write_all(STDOUT_FILENO, std::exchange(pending_results, {}))) return;
  if (errno == EPIPE) throw ReaderLeft();
  if (errno == EBADF) fail("cannot write the results, as stdout is closed; redirect it to a file");
  fail_system("write", "the results to stdout");
}

void print(const Document& document, std::string_view format) {
  print(format == "md" ? to_markdown(document) : to_text(document, terminal_of(STDOUT_FILENO)));
}

void tell(std::string_view text) { write_all(STDERR_FILENO, without_runner_commands(text)); }

void tell_line(std::string_view text) { tell(safe_lines(text)); }

void tell_warning(std::string_view text) {
  tell(terminal_of(STDERR_FILENO).paint("warning:", Tone::warning) + ' ' + safe_lines(text));
}

void tell_error(std::string_view text) {
  tell(terminal_of(STDERR_FILENO).paint("error:", Tone::bad) + ' ' + safe_lines(text));
}

Terminal terminal_of(int descriptor) {
  winsize size{};
  const bool is_terminal = ioctl(descriptor, TIOCGWINSZ, &size) == 0;
  const int64_t columns = parse_integer(environment().get("COLUMNS")).value_or(0);
  Terminal terminal;
  if (size.ws_col > 0) {
    terminal.width = size.ws_col;
  } else if (columns > 0) {
    terminal.width = static_cast<size_t>(columns);
  } else if (is_terminal) {
    terminal.width = 80;
  }
  terminal.colour = forced_colour.value_or(is_terminal && environment().get("NO_COLOR").empty() &&
                                           environment().get("TERM") != "dumb");
  return terminal;
}

bool can_redraw() { return isatty(STDERR_FILENO) == 1 && environment().get("TERM") != "dumb"; }

void StatusLine::draw(std::string_view text) {
  tell(fmt::format("\r{}\x1b[K", text));
  drawn_ = std::chrono::steady_clock::now();
}

void StatusLine::erase() {
  if (std::exchange(drawn_, std::nullopt)) tell("\r\x1b[K");
}

bool StatusLine::is_due() const {
  return !drawn_ || std::chrono::steady_clock::now() - *drawn_ >= std::chrono::milliseconds(100);
}

void force_colour(bool colour) { forced_colour = colour; }

}  // namespace furlong
