#pragma once

#include "model/run.hpp"
#include "process/process_spec.hpp"

namespace furlong {

// Named wrappers. Whatever they enter needs only a POSIX shell and the usual small tools; see process/inside/.

/// One of those in process/inside/.
std::string inside_script(std::string_view name);

/// The client, with the script that supervises these words inside.
ProcessSpec process_spec_inside(const Command& command, const Strings& words, const Keys& variables,
                                const Strings& unset, Lifetime lifetime);

/// What that script reported.
struct InsideReport {
  std::optional<int> exit_code{};
  std::optional<int> signal{};
  bool no_folder = false;
  int survivor = 0;

  [[nodiscard]] bool ended() const { return exit_code || signal || no_folder; }
};
/// Takes the script's lines out of the log.
InsideReport take_report(const Path& log, const std::string& mark);

/// The id and the start time of a service's first process, once its log has them.
std::optional<std::pair<int64_t, std::string>> leader_in(const Path& log, const std::string& mark);

/// What was asked behind a wrapper could not be done. That is the result of a run, and does not stop a campaign.
struct WrapperError : Error {
  using Error::Error;
};
struct CannotEnter : WrapperError {
  using WrapperError::WrapperError;
};

/// The place behind a command's named wrappers. Relative paths start at the command's folder there.
class Inside {
 public:
  explicit Inside(const Command& command);

  struct Probe {
    std::string failure{};  ///< Why the wrapper cannot be used, and the mend.
    std::string image{};
    Keys facts{};  ///< Of the machine, as seen inside.
    bool shares_results = false;
  };
  /// Whether it sees the same `results` as furlong is told by a file there, which must exist.
  [[nodiscard]] Probe probe(const Path& file_in_results) const;

  /// As it is now, on the host that the wrappers lead to or else here.
  [[nodiscard]] Keys state_of_machine() const;
  /// Changes when one of its containers is made from another image.
  [[nodiscard]] std::string image() const;
  /// Empty if there is no such file; for a program, if the command's PATH has none.
  [[nodiscard]] std::string digest_of(const std::string& name, bool is_program) const;
  /// Of those among the words that name files, in one call.
  [[nodiscard]] std::map<std::string, std::string> digests_of(const Strings& words) const;
  /// The files below a folder, with something that changes when they are written. `name` is a glob for the last part.
  [[nodiscard]] std::map<std::string, std::string> stamps(const std::string& folder, size_t depth,
                                                          const std::string& name) const;
  /// Copies files from there to here.
  void fetch(const std::vector<std::pair<std::string, Path>>& files) const;
  /// Runs a script of furlong's own.
  void run(const std::string& script) const { static_cast<void>(ask(script)); }

 private:
  /// Returns the named parts of the answer. Fails with the client's message.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> ask(const std::string& script) const;
  /// Copies the files that facts are read from, and returns the other parts of the answer.
  Keys fetch_facts(const Path& root, const std::string& script) const;  // NOLINT(modernize-use-nodiscard)
  /// The place behind so many of its wrappers.
  [[nodiscard]] Inside outermost(size_t wrappers) const;

  Command command_;
  double patience_ = 600;  ///< In seconds, for an answer.
};

/// Probes each wrapper once.
class Probes {
 public:
  explicit Probes(Path results = {}) : results_(std::move(results)) {}
  /// `again` gives one that failed another try.
  const Inside::Probe& of(const Command& command, bool again = false);
  /// Why those that failed did.
  [[nodiscard]] Strings failures() const;

 private:
  Path results_;
  std::map<Strings, Inside::Probe> probes_;
};

}  // namespace furlong
