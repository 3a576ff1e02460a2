#pragma once

// What furlong and its starter of valgrind agree on. Each program of a counted command gets a folder PID-XXXXXX, which
// the processes that it forks share. There a process has `messages-PID`, and its count in the parts `count-PID.1`,
// `count-PID.2` and so on, of which `count-PID` is the last. After an exec, PID is followed by `-exec-XXXXXX`.

namespace furlong::valgrind_files {

constexpr const char* messages_start = "messages-";
constexpr const char* count_start = "count-";
constexpr const char* replaced_mark = "-exec-";

// valgrind ignores the options of a tool that it does not run, and passes them on.
constexpr const char* starter_option = "--furlong:starter=";
constexpr const char* valgrind_option = "--furlong:valgrind=";
constexpr const char* root_option = "--furlong:root=";
constexpr const char* folder_option = "--furlong:folder=";
constexpr const char* messages_option = "--log-file=";
constexpr const char* count_option = "--callgrind-out-file=";

}  // namespace furlong::valgrind_files
