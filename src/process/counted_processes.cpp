#include "process/counted_processes.hpp"

#include <fcntl.h>
#include <array>

#include "base/numbers.hpp"
#include "process/valgrind_files.hpp"

namespace furlong {
namespace {

/// The rest of the last line that starts with the label.
std::string_view rest_of_line(std::string_view text, const std::string& label) {
  const size_t at = text.rfind('\n' + label);
  if (at == text.npos) return {};
  text.remove_prefix(at + 1 + label.size());
  return text.substr(0, text.find('\n'));
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find(' ')); }

/// The command comes first, and can be of any length.
std::string head_of_part(const Path& file) {
  const Descriptor input = Descriptor::open(file, O_RDONLY);
  std::string head;
  while (input.read_onto(head, std::max<size_t>(head.size(), 4096), file.native()) > 0) {
    if (has_text(head, "\nsummary: ")) break;
  }
  return head;
}

/// Absent unless it was written to its end.
std::optional<CountPart> read_count_part(const Path& file) {
  if (!path_exists(file)) return std::nullopt;
  const std::string end = read_tail(file, 200);
  const std::optional<double> total = parse_double(first_word(rest_of_line(end, "totals: ")));
  if (!total || !end.ends_with('\n')) return std::nullopt;
  const std::string head = head_of_part(file);
  return CountPart{file, std::string(first_word(rest_of_line(head, "desc: Timerange: Basic block "))),
                   std::string(rest_of_line(head, "desc: Trigger: --dump-before=")), *total};
}

CountedProcess read_counted_process(const Path& folder, const std::string& name) {
  const auto process_id = [](const std::string& text) { return text.substr(0, text.find('-')); };
  CountedProcess process{.messages = folder / (valgrind_files::messages_start + name),
                         .is_forked = process_id(name) != process_id(folder.filename()),
                         .is_replaced = has_text(name, valgrind_files::replaced_mark)};
  const Path last = folder / (valgrind_files::count_start + name);
  for (int number = 1;; ++number) {
    const Path file = fmt::format("{}.{}", last.native(), number);
    const bool is_last = !path_exists(file);
    std::optional<CountPart> part = read_count_part(is_last ? last : file);
    if (!part) return process;
    process.parts.push_back(std::move(*part));
    process.has_ended = is_last;
    if (is_last) return process;
  }
}

/// Without the "==123== " or "--123-- " that most lines have.
std::string_view message_in(std::string_view line) {
  const bool has_id = line.starts_with("==") || line.starts_with("--");
  return trim(has_id ? line.substr(std::min(line.find(' '), line.size())) : line);
}

bool is_complaint(std::string_view message) {
  constexpr std::array<std::string_view, 7> starts{
      "valgrind: ", "valgrind's memory", "callgrind: ", "vex: ", "exec failed: ", "warning: can't execute", "error: "};
  const std::string text = lower(message);
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); }) ||
         has_text(text, "unhandled ");
}

}  // namespace

std::vector<CountedProgram> counted_programs(const Path& folder) {
  std::vector<CountedProgram> programs;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (!is_folder(entry.path())) continue;
    CountedProgram& program = programs.emplace_back();
    // valgrind opens this file at the fork, so it is there even if the process is killed.
    constexpr std::string_view start = valgrind_files::messages_start;
    for (const std::string& name : list_files(entry.path())) {
      if (name.starts_with(start)) program.push_back(read_counted_process(entry.path(), name.substr(start.size())));
    }
  }
  return programs;
}

void add_function_uses(const CountPart& part, std::map<std::string, FunctionUse>& uses) {
  const std::string text = read_file(part.file, size_t{512} << 20U);
  // A line of costs has the positions, the instructions, and then the system calls unless there were none.
  const size_t columns_without_kernel = split(rest_of_line(text, "positions: "), ' ').size() + 1;
  std::map<std::string_view, FunctionUse*> numbered;
  // As in "(12) read'main", and later only "(12)".
  const auto use_of = [&](std::string_view name) {
    const std::string_view number = first_word(name);
    FunctionUse*& use = numbered[number];
    if (use == nullptr) use = &uses[std::string(trim(name.substr(number.size(), name.find('\'') - number.size())))];
    return use;
  };
  FunctionUse* current = nullptr;
  FunctionUse* callee = nullptr;
  bool is_cost_of_call = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("fn=")) {
      current = use_of(line.substr(3));
    } else if (line.starts_with("cfn=")) {
      callee = use_of(line.substr(4));
    } else if (line.starts_with("calls=") && callee != nullptr) {
      callee->calls += parse_integer(first_word(line.substr(6))).value_or(0);
      is_cost_of_call = true;
    } else if (!line.empty() && !is_letter(line[0]) && !std::exchange(is_cost_of_call, false) && current != nullptr) {
      current->calls_kernel |= split(trim(line), ' ').size() > columns_without_kernel;
    }
  }
}

ValgrindMessages read_valgrind_messages(const Path& file) {
  ValgrindMessages messages;
  const std::string text = read_tail(file, size_t{16} << 20U);
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view message = message_in(line);
    constexpr std::string_view command = "Command: ";
    if (message.starts_with(command)) {
      messages.command = Path(first_word(message.substr(command.size()))).filename();
    } else if (is_complaint(message)) {
      add_once(messages.complaints, message);
    }
  }
  // A program may try an instruction and catch the signal, and one that traps on purpose is not "unhandled".
  messages.died_of_unknown_instruction =
      has_text(text, "unhandled instruction") && has_text(text, "default action of signal 4 ");
  return messages;
}

}  // namespace furlong
