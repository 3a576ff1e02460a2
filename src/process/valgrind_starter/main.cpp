// Starts valgrind for each program of a counted command. valgrind follows an exec by running $VALGRIND_LAUNCHER with
// its own options, and this program stands in for that launcher. Left alone, valgrind names its files by the process's
// id only, so each program would overwrite the counts of the one that it replaced.
//
// It is static, so that the command's LD_PRELOAD and LD_LIBRARY_PATH cannot stop it.

#include <unistd.h>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "../valgrind_files.hpp"

namespace {

using namespace furlong::valgrind_files;

[[noreturn]] void give_up(const char* action, const char* subject) {
  fprintf(stderr, "furlong: cannot %s %s: %s\n", action, subject, strerror(errno));
  _exit(126);
}

/// Never freed, as the program ends in an exec.
template <typename... Values>
char* formatted(const char* format, Values... values) {
  const size_t size = static_cast<size_t>(snprintf(nullptr, 0, format, values...)) + 1;
  auto* text = static_cast<char*>(malloc(size));
  if (text == nullptr || snprintf(text, size, format, values...) < 0) give_up("start", "valgrind");
  return text;
}

char*& option(char** words, const char* start) {
  for (char** word = words + 1; *word != nullptr; ++word) {
    if (strncmp(*word, start, strlen(start)) == 0) return *word;
  }
  give_up("find the option", start);
}

const char* value_of(char** words, const char* start) { return option(words, start) + strlen(start); }

void set_value(char** words, const char* start, const char* value) {
  option(words, start) = formatted("%s%s", start, value);
}

/// In the name of a file, valgrind takes `%p` for the process's id and `%%` for a percent sign.
const char* file_pattern(const char* folder, const char* start) {
  const char* pattern = "";
  for (const char* sign = nullptr; (sign = strchr(folder, '%')) != nullptr; folder = sign + 1) {
    pattern = formatted("%s%.*s%%%%", pattern, static_cast<int>(sign - folder), folder);
  }
  return formatted("%s%s/%s%%p", pattern, folder, start);
}

/// Marks this process's files as those of one that went on as another program, and frees their names.
void set_files_aside(const char* folder, const char* unique) {
  const auto move = [&](const char* start, const char* part) {
    const char* name = formatted("%s/%s%d", folder, start, getpid());
    return rename(formatted("%s%s", name, part), formatted("%s%s%s%s", name, replaced_mark, unique, part)) == 0;
  };
  move(messages_start, "");
  move(count_start, "");
  for (int part = 1; move(count_start, formatted(".%d", part));) ++part;
}

}  // namespace

int main(int /*count*/, char** words) {
  char* folder = formatted("%s/%d-XXXXXX", value_of(words, root_option), getpid());
  if (mkdtemp(folder) == nullptr) give_up("make", folder);
  const char* earlier = value_of(words, folder_option);
  if (*earlier != '\0') set_files_aside(earlier, strrchr(folder, '-') + 1);
  set_value(words, folder_option, folder);
  set_value(words, messages_option, file_pattern(folder, messages_start));
  set_value(words, count_option, file_pattern(folder, count_start));

  // Debian's valgrind is a script that adds to the environment and starts valgrind.bin. Once is enough.
  char* valgrind = formatted("%s", value_of(words, valgrind_option));
  char* binary = formatted("%s.bin", valgrind);
  words[0] = *earlier != '\0' && access(binary, X_OK) == 0 ? binary : valgrind;
  setenv("VALGRIND_LAUNCHER", value_of(words, starter_option), 1);
  execv(words[0], words);
  give_up("start", words[0]);
}
