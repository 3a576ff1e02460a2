#include "gate/earlier_writes.hpp"

#include "provenance/places.hpp"
#include "store/run_reader.hpp"

namespace furlong {

EarlierWrites::EarlierWrites(const Store& store) {
  std::map<Strings, int64_t> first_makers;
  store.run_reader().for_each_use_of_a_revision(
      [&](const std::string& invocation, int64_t cell, const WatchedFiles& files) {
        WatchedFiles kept;
        bool has_written = false;
        for (const auto& [name, file] : files) {
          const bool is_own = is_below(name, PathNames::of_checkout);
          if (is_own != file.is_written()) kept.emplace(name, file);
          if (is_own || !file.is_written()) continue;
          has_written = true;
          const bool is_of_hook = file.kind == WatchedFile::Kind::product && !file.digest.empty();
          if (is_of_hook && first_makers.try_emplace({invocation, name, file.digest}, cell).first->second != cell)
            of_setups_.emplace(name, file.digest);
        }
        if (has_written) runs_.push_back(std::move(kept));
      });
  for (WatchedFiles& run : runs_) run = with_setups_as_inputs(std::move(run));
}

WatchedFiles EarlierWrites::with_setups_as_inputs(WatchedFiles files) const {
  for (auto& [name, file] : files) {
    if (file.is_written() && of_setups_.contains({name, file.digest})) file.kind = WatchedFile::Kind::file;
  }
  return files;
}

}  // namespace furlong
