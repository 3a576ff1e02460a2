#include "revisions/overlay.hpp"

#include "revisions/snapshot.hpp"

namespace furlong {

Overlay::Overlay(const Repository& repository, const Node& globs) : git_(repository.git()) {
  for (const Node* glob : globs.elements()) {
    const Path path = (repository.subfolder() / glob->text()).lexically_normal();
    if (path.is_absolute() || *path.begin() == ".." || path == "." || has_text(glob->text(), "{"))
      fail(glob->place,
           "'overlay' takes files and folders within the repository, from the campaign's folder, and not {}",
           glob->text());
    const std::string& pattern = patterns_.emplace_back(":(top,glob)" + path.native());
    Strings found = git_.list({"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", pattern});
    std::erase_if(found, [&](const std::string& name) {
      return name.ends_with('/') || !path_exists(git_.work_tree() / name) ||
             repository.is_campaign_file(git_.work_tree() / name);
    });
    if (found.empty())
      fail(glob->place,
           "'overlay' names {}, but the working tree has no such file, or git ignores it; correct or remove it",
           glob->text());
    append(files_, found);
  }
  untracked_ = named_among(git_, {"ls-files", "-z", "--others", "--exclude-standard"});
  const TemporaryFolder scratch;
  const Git staging = git_.with_index(scratch.path() / "index");
  staging.run({"update-index", "--add", "--replace", "-z", "--stdin"}, as_records(files_));
  entries_ = as_records(staging.list({"ls-files", "--stage", "-z"}));
}

Strings Overlay::named_among(const Git& git, Strings listing) const {
  listing.emplace_back("--");
  append(listing, patterns_);
  return git.list(listing);
}

std::string Overlay::laid_over(const std::string& commit) {
  if (const auto known = children_.find(commit); known != children_.end()) return known->second;
  const TemporaryFolder scratch;
  const Git staging = git_.with_index(scratch.path() / "index");
  staging.run({"read-tree", commit});
  staging.run({"update-index", "--force-remove", "-z", "--stdin"},
              as_records(named_among(staging, {"ls-files", "-z"})));
  staging.run({"update-index", "--add", "--replace", "-z", "--index-info"}, entries_);
  return children_[commit] = commit_of_tree(git_, staging.run({"write-tree"}), commit);
}

Strings Overlay::hidden_between(const std::string& older, const std::string& newer) const {
  return named_among(git_, {"diff-tree", "-r", "--name-only", "-z", "--diff-filter=a", older, newer});
}

}  // namespace furlong
