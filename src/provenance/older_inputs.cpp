#include "provenance/older_inputs.hpp"

#include "base/hash.hpp"
#include "process/digests.hpp"

namespace furlong {

std::optional<WatchedFile> changed_older_file(const Path& file, const WatchedFile& then) {
  const std::optional<FileStamp> stamp = file_stamp(file);
  // Data that is gone may be a model that made room for the next.
  if (!stamp && then.kind == WatchedFile::Kind::older_data) return std::nullopt;
  const FileStamp known = stamp.value_or(FileStamp{});
  const bool is_of_system = has_text(then.digest, "@");
  const std::string now = is_of_system ? fmt::format("{}@{}", known.size, known.modified_ns / 1'000'000'000)
                                       : declared_digest(file).substr(0, 16);
  return now == then.digest ? std::nullopt : std::optional(WatchedFile{then.kind, now});
}

Keys older_variables() {
  Keys variables;
  for (const std::string name :
       {"LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH", "PERL5LIB", "RUBYLIB", "NODE_PATH", "CLASSPATH", "VIRTUAL_ENV",
        "CONDA_PREFIX", "OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"}) {
    if (const std::string value = environment().get(name); !value.empty())
      variables.set('$' + name, digest(value).substr(0, 16));
  }
  return variables;
}

}  // namespace furlong
