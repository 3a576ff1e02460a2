#include "workflows/history/files/branch_history.hpp"

#include "base/hash.hpp"
#include "base/numbers.hpp"
#include "model/run.hpp"
#include "process/interrupt.hpp"
#include "workflows/history/files/records.hpp"

namespace furlong {
namespace {

const std::string marker_name = "furlong-history.txt";
const std::string marker_text = "This branch is a store of 'furlong history'. Files are only ever added to it.\n";

std::string push_address(const Repository& repository) {
  const ToolAnswer answer = repository.git().ask({"remote", "get-url", "--push", "--", repository.remote()});
  if (!answer)
    fail("a history on a branch needs the remote '{}'; add it, name another with --remote, or give --store a folder",
         repository.remote());
  return answer.line();
}

}  // namespace

BranchHistory::BranchHistory(std::string branch, const Path& near, const std::string& remote)
    : repository_(near, {}, remote),
      branch_(std::move(branch)),
      address_(push_address(repository_)),
      folder_(repository_.cache().histories() / digest(address_ + ' ' + branch_).substr(0, 16)),
      waiting_(folder_ / "waiting") {
  if (!repository_.git().ask({"check-ref-format", "refs/heads/" + branch_}))
    fail("--store: '{}' cannot be the name of a branch", branch_);
}

BranchHistory::Tip BranchHistory::fetch_tip() const {
  const Git& git = repository_.git();
  const std::string ref = "refs/heads/" + branch_;
  const ToolAnswer listing = git.ask({"ls-remote", "--", address_, ref});
  if (!listing) fail("cannot reach the remote '{}' for the history\n{}", repository_.remote(), listing.complaint());
  Tip tip;
  for (const std::string_view line : split(listing.output, '\n')) {
    if (line.ends_with('\t' + ref)) tip.commit = line.substr(0, line.find('\t'));
  }
  if (tip.commit.empty()) return tip;
  // With no ref here, git must be told what it has, or it would fetch the whole branch each time.
  const std::optional<std::string> known = git.find_commit(read_if_possible(folder_ / "fetched"));
  if (known != tip.commit) {
    const ToolAnswer fetched = git.fetch(address_, ref, known);
    if (!fetched) fail("cannot fetch the branch {} from '{}'\n{}", branch_, repository_.remote(), fetched.complaint());
    make_folders(folder_);
    write_file(folder_ / "fetched", tip.commit);
  }
  for (const std::string& entry : git.list({"ls-tree", "-r", "-z", "--full-tree", tip.commit})) {
    const size_t tab = entry.find('\t');
    tip.blobs[entry.substr(tab + 1)] = split(std::string_view(entry).substr(0, tab), ' ').back();
  }
  if (!tip.blobs.empty() && !tip.blobs.contains(marker_name)) {
    fail("the branch {} holds something other than a history; name a new branch, as in --store git:benchmarks",
         branch_);
  }
  return tip;
}

void BranchHistory::for_each_file(const VisitFile& visit) {
  constexpr size_t files_at_once = 200;
  std::map<std::string, std::string> unpushed;
  waiting_.for_each_file([&](const std::string& name, std::string_view text) { unpushed[name] = text; });
  const Tip tip = fetch_tip();
  for (auto next = tip.blobs.begin(); next != tip.blobs.end();) {
    Strings names;
    std::string question;
    for (; next != tip.blobs.end() && names.size() < files_at_once; ++next) {
      if (!is_record_name(next->first)) continue;
      names.push_back(next->first);
      question += next->second + '\n';
    }
    const std::string answer = repository_.git().run({"cat-file", "--batch=%(objectsize)"}, question);
    for (size_t at = 0; const std::string& name : names) {
      const size_t start = answer.find('\n', at) + 1;
      const auto size = static_cast<size_t>(parse_integer(answer.substr(at, start - 1 - at)).value_or(0));
      visit(name, std::string_view(answer).substr(std::min(start, answer.size()), size));
      at = std::min(start + size + 1, answer.size());
    }
  }
  for (const auto& [name, text] : unpushed) {
    if (!tip.blobs.contains(name)) visit(name, text);
  }
}

std::string BranchHistory::commit_onto(const Tip& tip, const std::map<std::string, std::string>& files) const {
  const TemporaryFolder scratch;
  const Git git = repository_.git().with_index(scratch.path() / "index");
  if (!tip.commit.empty()) git.run({"read-tree", tip.commit});
  std::string paths;
  for (const auto& [name, text] : files) {
    const Path copy = scratch.path() / Path(name).filename();
    write_file(copy, text);
    paths += copy.string() + '\n';
  }
  const std::string hashes = git.run({"hash-object", "-w", "--no-filters", "--stdin-paths"}, paths);
  std::string entries;
  auto file = files.begin();
  for (const std::string_view hash : split(hashes, '\n'))
    entries += fmt::format("100644 {}\t{}\n", hash, (file++)->first);
  git.run({"update-index", "--add", "--index-info"}, entries);
  return git.commit_as_furlong(git.run({"write-tree"}), tip.commit, "Add to the history");
}

size_t BranchHistory::add(const Strings& records) {
  constexpr int most_tries = 60;
  constexpr int most_refusals = 4;
  waiting_.add(records);
  std::map<std::string, std::string> files{{marker_name, marker_text}};
  waiting_.for_each_file([&](const std::string& name, std::string_view text) { files[name] = text; });
  for (const std::string& record : records) files[record_name(record)] = record;
  std::optional<size_t> added;
  std::string last_tip;
  std::string complaint;
  for (int tries = 1, refusals = 0; tries <= most_tries && refusals < most_refusals; ++tries) {
    const Tip tip = fetch_tip();
    added = added.value_or(std::ranges::count_if(
        records, [&](const std::string& each) { return !tip.blobs.contains(record_name(each)); }));
    std::map<std::string, std::string> missing = files;
    std::erase_if(missing, [&](const auto& file) { return tip.blobs.contains(file.first); });
    const ToolAnswer pushed =
        missing.empty() ? ToolAnswer{} : repository_.git().push(address_, commit_onto(tip, missing), branch_);
    if (pushed) {
      for (const auto& [name, text] : files) std::filesystem::remove(folder_ / "waiting" / name);
      return *added;
    }
    // Another job has won the race, unless the branch is where it was.
    refusals = std::exchange(last_tip, tip.commit) == tip.commit ? refusals + 1 : 0;
    complaint = pushed.complaint();
    wait_for(-1, std::min(0.1 * tries, 2.0) * (0.5 + static_cast<double>(random_seed() % 1000) / 1000));
    throw_if_interrupted();
  }
  fail("cannot push to the branch {} of '{}'; what was measured waits in {}, and goes with the next push from here\n{}",
       branch_, repository_.remote(), (folder_ / "waiting").string(), complaint);
}

}  // namespace furlong
