#include <map>

#include "base/numbers.hpp"
#include "revisions/repository.hpp"

namespace furlong {
namespace {

bool is_tag_glob(const std::string& text) { return !text.starts_with(':') && text.find_first_of("*?[") != text.npos; }

std::vector<Commit> log_of(const Git& git, const Strings& options, const std::string& revisions, const Place& place) {
  Strings words{"log", "-z", "--no-show-signature", "--format=%H %T %ct %s", "--stdin"};
  append(words, options);
  const ToolAnswer answer = git.ask(words, revisions + '\n');
  if (!answer) fail(place, "git cannot list '{}'; check its spelling, or fetch it\n{}", revisions, answer.complaint());
  std::vector<Commit> commits;
  for (const std::string_view record : split(answer.output, '\0')) {
    const std::vector<std::string_view> fields = split(record, ' ');
    if (fields.size() < 4) continue;
    const std::string_view subject = record.substr(fields[3].data() - record.data());
    commits.push_back({std::string(fields[0]), std::string(fields[1]), parse_integer(fields[2]).value_or(0) * 1000,
                       std::string(subject)});
  }
  return commits;
}

std::vector<Commit> tagged_commits(const Git& git, const std::string& glob, const Place& place) {
  const std::string listing =
      git.run({"tag", "--list", "--format=%(refname:strip=2) %(objectname) %(*objectname)", "--", glob});
  std::map<std::string, std::string> tags;  // by commit
  Strings hashes;
  for (const std::string_view line : split(listing, '\n')) {
    const std::vector<std::string_view> fields = split(trim(line), ' ');
    if (fields.size() > 1 && tags.try_emplace(std::string(fields.back()), fields.front()).second)
      hashes.emplace_back(fields.back());
  }
  if (tags.empty()) fail(place, "no tag matches '{}'; check the pattern, or fetch the tags", glob);
  std::vector<Commit> commits = log_of(git, {"--date-order", "--reverse"}, join(hashes, "\n"), place);
  std::erase_if(commits, [&](const Commit& commit) { return !tags.contains(commit.hash); });
  for (Commit& commit : commits) commit.tag = tags.at(commit.hash);
  return commits;
}

}  // namespace

bool names_several_commits(const std::string& text) {
  return is_tag_glob(text) || (!text.starts_with(':') && has_text(text, ".."));
}

std::vector<Commit> list_commits(const Git& git, const std::string& range, const Place& place) {
  if (range.empty() || range.starts_with('-'))
    fail(place, "'{}' is no range of commits; write one such as v1.0..main", range);
  if (is_tag_glob(range)) return tagged_commits(git, range, place);
  std::vector<Commit> commits = log_of(git, {"--first-parent", "--reverse"}, range, place);
  if (commits.empty()) fail(place, "the range '{}' holds no commit; give the older end first", range);
  return commits;
}

Commit look_up_commit(const Git& git, const std::string& hash) { return log_of(git, {"-1"}, hash, {}).at(0); }

}  // namespace furlong
