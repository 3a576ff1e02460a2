// A forked child starts with its parent's count, and an exec throws a count away. So callgrind is told to write and
// clear the count around the functions that are likely to do those. Whether that worked is then checked for each
// process, so a function that is missing from these lists gives no wrong count.

#include "process/instruction_count.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "base/embedded.hpp"
#include "process/counted_processes.hpp"
#include "process/valgrind_files.hpp"

namespace furlong {

EmbeddedFiles embedded_valgrind_starter();

namespace {

const Strings usual_forking_functions{"fork", "_Fork", "vfork", "clone", "syscall.rawVforkSyscall.abi0"};
/// Go makes the system call in place, shortly after these two.
const Strings replacing_functions{"execve", "execveat", "fexecve", "syscall.runtime_BeforeExec",
                                  "syscall.runtime_AfterForkInChild"};

/// A path that the command's processes can start. It is in memory if possible, as the folder may forbid programs.
Path valgrind_starter(const Path& folder) {
  const std::string_view program = embedded_valgrind_starter().front().content;
  static const Descriptor image = [&] {
    Descriptor file(memfd_create("furlong-valgrind", MFD_CLOEXEC));
    if (file) file.write(program, "the starter of valgrind");
    return file;
  }();
  Path path = fmt::format("/proc/{}/fd/{}", getpid(), image.get());
  if (access(path.c_str(), X_OK) == 0) return path;
  path = folder / "starter";
  write_file(path, program);
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

std::string mend_for_complaint(const std::string& said) {
  if (has_text(said, "unhandled instruction"))
    return "build for a processor that valgrind knows, such as -march=x86-64-v3, which has no AVX-512";
  if (has_text(lower(said), "dwarf") || has_text(said, "debuginfo"))
    return "build with -gdwarf-4 or without -g, or install a newer valgrind";
  return "try a newer valgrind";
}

std::string complaint_in(const ValgrindMessages& messages) {
  constexpr size_t most_shown = 3;
  // It ends with what stopped it.
  const Strings& all = messages.complaints;
  const std::string said =
      join({all.end() - static_cast<std::ptrdiff_t>(std::min(all.size(), most_shown)), all.end()}, "\n");
  return fmt::format("valgrind had trouble with {}; {}, or use --measure cpu\n{}", messages.command,
                     mend_for_complaint(join(all)), said);
}

/// Empty if all that the process did is in its parts.
std::string loss_of(const CountedProcess& process, const ValgrindMessages& messages) {
  if (process.is_replaced) {
    if (!process.parts.empty() && contains(replacing_functions, process.parts.back().ended_before)) return "";
    return fmt::format(
        "a process of {} lost its count of instructions when it started another program, as valgrind saw no call of "
        "execve; link it dynamically or do not strip it, or use --measure cpu",
        messages.command);
  }
  if (process.has_ended && !messages.died_of_unknown_instruction) return "";
  if (!messages.complaints.empty()) return complaint_in(messages);
  return fmt::format(
      "a process of {} lost its count of instructions, as when it is killed with SIGKILL; let each process end by "
      "itself or by SIGTERM before the command does, or use --measure cpu",
      messages.command);
}

/// A child's first part begins where its parent last wrote a count, and what lies between there and the fork is in a
/// part of each. So no more than the smaller of those two parts is counted twice.
class SharedWork {
 public:
  explicit SharedWork(const CountedProgram& program) {
    for (const CountedProcess& process : program) {
      for (const CountPart& part : process.parts) parts_by_start_[part.first_block].push_back(&part);
    }
    for (auto& [start, parts] : parts_by_start_) std::ranges::sort(parts, std::greater(), &CountPart::instructions);
  }

  [[nodiscard]] double most_doubled_in(const CountedProcess& child) const {
    const CountPart& first = child.parts.front();
    for (const CountPart* other : parts_by_start_.at(first.first_block)) {
      if (other != &first) return std::min(first.instructions, other->instructions);
    }
    return first.instructions;
  }

 private:
  std::map<std::string, std::vector<const CountPart*>> parts_by_start_;
};

/// The fork is among the system calls in the child's first part. A function that the program calls often is left out,
/// since each call would write two files.
Strings functions_that_may_fork(const CountedProcess& child, const CountedProgram& program) {
  const int64_t most_calls = 100 + 4 * std::ssize(program);
  std::map<std::string, FunctionUse> candidates;
  add_function_uses(child.parts.front(), candidates);
  std::erase_if(candidates, [](const auto& each) {
    return !each.second.calls_kernel || each.first.empty() || contains(usual_forking_functions, each.first);
  });
  for (const CountedProcess& process : program) {
    std::map<std::string, FunctionUse> uses;
    for (const CountPart& part : process.parts) add_function_uses(part, uses);
    std::erase_if(candidates, [&](const auto& each) { return uses[each.first].calls > most_calls; });
  }
  return listed(std::views::keys(candidates));
}

/// Adds up the parts, and notes the first loss or complaint.
InstructionCount sum_of_programs(const std::vector<CountedProgram>& programs) {
  InstructionCount count{.total = 0};
  for (const CountedProgram& program : programs) {
    for (const CountedProcess& process : program) {
      const ValgrindMessages messages = read_valgrind_messages(process.messages);
      const std::string loss = loss_of(process, messages);
      if (!messages.complaints.empty() && (count.complaint.empty() || !loss.empty())) {
        count.complaint = complaint_in(messages);
        count.messages = process.messages;
      }
      if (count.doubt.empty()) count.doubt = loss;
      for (const CountPart& part : process.parts) {
        *count.total += part.instructions;
        count.files.push_back(part.file);
      }
    }
  }
  if (count.doubt.empty() && (programs.empty() || std::ranges::any_of(programs, &CountedProgram::empty))) {
    count.doubt =
        "valgrind did not get to start one of its programs, so the count of instructions is not whole; see the run's "
        "standard error, and let no process be killed as it starts, or use --measure cpu";
  }
  if (!count.doubt.empty()) count.total.reset();
  return count;
}

/// For each program whose children may repeat more than a trifle of their parents' work, the worst of them.
std::vector<std::pair<const CountedProgram*, const CountedProcess*>> doubling_children(
    const std::vector<CountedProgram>& programs, double total) {
  constexpr double work_of_a_fork = 1000;  // the function that forks is itself in both counts
  constexpr double trifle = 1e-5;
  std::vector<std::pair<const CountedProgram*, const CountedProcess*>> children;
  double all_excess = 0;
  for (const CountedProgram& program : programs) {
    const SharedWork shared(program);
    const CountedProcess* worst = nullptr;
    double most = 0;
    for (const CountedProcess& process : program) {
      const double excess = process.is_forked ? shared.most_doubled_in(process) - work_of_a_fork : 0;
      all_excess += std::max(excess, 0.0);
      if (excess > most) std::tie(worst, most) = std::pair(&process, excess);
    }
    if (worst != nullptr) children.emplace_back(&program, worst);
  }
  if (all_excess <= total * trifle) children.clear();
  return children;
}

}  // namespace

void require_valgrind() {
  if (find_program("valgrind", {}).empty()) {
    fail(
        "the measure 'instructions' needs valgrind; install it, for example with 'apt install valgrind' or 'dnf "
        "install valgrind'");
  }
}

Strings InstructionCounter::words(const Path& folder, const Strings& options) const {
  using namespace valgrind_files;
  require_valgrind();
  remove_tree(folder);
  make_folders(folder);
  const Path root = absolute_path(folder);
  const std::string starter = valgrind_starter(root);
  Strings words{starter,
                "--tool=callgrind",
                "--command-line-only=yes",
                "--trace-children=yes",
                "--vgdb=no",
                "--collect-systime=yes",
                starter_option + starter,
                valgrind_option + find_program("valgrind", {}).native(),
                root_option + root.native(),
                folder_option,
                messages_option,
                count_option};
  // callgrind forgets the first of two options for a name if it knows another name that starts alike. So these start
  // with different letters and come first, and a learnt name is spelt in two ways.
  for (const std::string& function : usual_forking_functions)
    words.insert(words.end(), {"--dump-before=" + function, "--dump-after=" + function});
  for (const std::string& function : replacing_functions) words.push_back("--dump-before=" + function);
  for (const std::string& function : forking_functions_)
    words.insert(words.end(), {"--dump-before=" + function, "--dump-after=?" + function.substr(1)});
  append(words, options);
  words.emplace_back("--");
  return words;
}

InstructionCount InstructionCounter::read(const Path& folder) {
  constexpr int most_repeats = 2;
  const std::vector<CountedProgram> programs = counted_programs(folder);
  InstructionCount count = sum_of_programs(programs);
  if (!count.total) return count;
  const auto children = doubling_children(programs, *count.total);
  if (children.empty()) return count;
  count.total.reset();
  count.doubt = fmt::format(
      "a child of {} may repeat its parent's count of instructions, as valgrind saw no call of fork; fork through the "
      "C library, or use --measure cpu",
      read_valgrind_messages(children.front().second->messages).command);
  if (repeats_ == most_repeats) return count;
  const size_t known = forking_functions_.size();
  for (const auto& [program, child] : children) {
    for (const std::string& name : functions_that_may_fork(*child, *program)) add_once(forking_functions_, name);
  }
  count.needs_repeat = forking_functions_.size() > known;
  repeats_ += count.needs_repeat ? 1 : 0;
  return count;
}

}  // namespace furlong
