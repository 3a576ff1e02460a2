#include <fcntl.h>
#include <csignal>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  // If a standard stream was closed, the next file opened would take its number and be written to by mistake.
  for (int number = 0; number < 3; ++number) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  // These become errors with a message, where they would kill a campaign.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return furlong::run_furlong({argv + 1, argv + argc});
}
