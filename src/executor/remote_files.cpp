#include "executor/remote_files.hpp"

namespace furlong {

std::string RemoteFiles::out_for(const Command& command) {
  if (!command.is_wrapped() || !command.uses("out") || probes_.of(command).shares_results) return out_;
  const auto [entry, is_new] = outs_.try_emplace(command.wrapper_words(), Inside(command), Stamps{});
  if (is_new) entry->second.first.run("mkdir -p -m 700 " + remote_out_ + " || exit");
  return remote_out_;
}

RemoteFiles::Stamps RemoteFiles::matches_of(const NamePattern& pattern) const {
  const bool is_plain = !pattern.fixed_name().empty() && pattern.fixed_name().find_first_of("[\\") == std::string::npos;
  Stamps stamps = of_run_->stamps(pattern.folder(), pattern.depth(), is_plain ? pattern.fixed_name() : "*");
  std::erase_if(stamps, [&](const auto& entry) { return !pattern.match(pattern.folder() + entry.first); });
  return stamps;
}

void RemoteFiles::look_before(const Command& command) {
  if (!command.is_wrapped()) return;
  Command at_base = command;
  at_base.dir = {};  // where readers' paths start
  of_run_.emplace(at_base);
  files_.for_each_pattern([&](const NamePattern& pattern, const Path& /*copies*/) {
    note_contents(pattern.folder(), before_.emplace_back(matches_of(pattern)));
  });
}

void RemoteFiles::note_contents(const std::string& folder, const Stamps& files) {
  if (files.empty() || !of_run_) return;
  const TemporaryFolder scratch;
  std::vector<std::pair<std::string, Path>> copies;
  for (const auto& [name, stamp] : files) copies.emplace_back(folder + name, scratch.path() / name);
  of_run_->fetch(copies);
  for (const auto& [name, copy] : copies) earlier_.try_emplace(name, copy);
}

bool RemoteFiles::copy_changes(const Inside& inside, const std::string& folder, Stamps now, Stamps& before,
                               const Path& copies) {
  std::vector<std::pair<std::string, Path>> changed;
  for (const auto& [name, stamp] : now) {
    // A file that lies on this machine's disk has been copied already, and with more knowledge.
    if (before[name] != stamp && !files_.has_copy(copies / name)) changed.emplace_back(folder + name, copies / name);
  }
  inside.fetch(changed);
  for (const auto& [name, copy] : changed) {
    const auto earlier = earlier_.find(name);
    if (earlier != earlier_.end() && earlier->second.is_part_of(copy)) files_.doubt_origin_of(name);
  }
  before = std::move(now);
  return !changed.empty();
}

bool RemoteFiles::bring_back() {
  bool any = false;
  for (auto& [wrapper, out] : outs_) {
    any |= copy_changes(out.first, remote_out_ + '/', out.first.stamps(remote_out_, 64, "*"), out.second, out_);
  }
  if (!of_run_) return any;
  size_t index = 0;
  files_.for_each_pattern([&](const NamePattern& pattern, const Path& copies) {
    any |= copy_changes(*of_run_, pattern.folder(), matches_of(pattern), before_.at(index++), copies);
  });
  return any;
}

void RemoteFiles::tidy() {
  for (const auto& [wrapper, out] : std::exchange(outs_, {})) out.first.run("rm -rf " + remote_out_);
}

}  // namespace furlong
