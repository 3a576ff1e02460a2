#include <unistd.h>

#include "base/hash.hpp"
#include "builds/slot.hpp"
#include "process/process_spec.hpp"

namespace furlong {
namespace {

const Strings compiler_variables = split_list("CC,CXX,FC,F77,F90,CPP,AS,AR,LD,RUSTC,CUDACXX,HIPCXX,NVCC,MPICC,MPICXX");
const Strings build_variables = split_list(
    "*FLAGS,CMAKE_*,*_ROOT,LIBS,LDLIBS,CPATH,C_INCLUDE_PATH,CPLUS_INCLUDE_PATH,LIBRARY_PATH,LD_RUN_PATH,PKG_CONFIG_*,"
    "CARGO_BUILD_*,CARGO_PROFILE_*,CARGO_TARGET_*,CARGO_INCREMENTAL,RUSTUP_TOOLCHAIN,GOOS,GOARCH,GOAMD64,GOARM*,"
    "GOEXPERIMENT,GOTOOLCHAIN,GOROOT,CGO_*,JAVA_HOME,CUDA_HOME,CUDA_PATH,CUDAARCHS,ROCM_PATH,HIP_PATH,OMPI_CC,OMPI_CXX,"
    "OMPI_FC,MPICH_CC,MPICH_CXX,MPICH_FC");
/// These say how fast or where a build runs, and differ between two shells that build the same.
const Strings idle_variables = split_list("MAKEFLAGS,MFLAGS,*PARALLEL_LEVEL,*JOBS,PATH,PWD,OLDPWD,TMPDIR,SLURM_*");
const Strings usual_compilers =
    split_list("cc,c++,gcc,g++,clang,clang++,gfortran,ld,rustc,go,javac,nvcc,hipcc,icx,icpx,mpicc,mpicxx,zig");
const Strings compiler_names = split_list("*cc,*++,*cc-[0-9]*,*++-[0-9]*,clang,clang-[0-9]*,*fortran*");

/// The longest runs of characters for which `belongs` holds.
Strings runs_of(std::string_view text, bool (*belongs)(char)) {
  Strings runs(1);
  for (const char c : text) {
    if (belongs(c)) {
      runs.back() += c;
    } else if (!runs.back().empty()) {
      runs.emplace_back();
    }
  }
  std::erase(runs, "");
  return runs;
}

Strings program_words(std::string_view text) {
  return runs_of(text, [](char c) { return is_word(c) || is_one_of(c, "/.+-@"); });
}

/// Compilers are large, and their packages keep their dates, so the content is not read.
std::string identity_of_file(const Path& file) {
  const std::optional<FileStamp> stamp = file_stamp(file);
  if (!stamp) return {};
  return fmt::format("{} {} {};", std::filesystem::canonical(file).string(), stamp->size, stamp->modified_ns);
}

/// `rustc` is usually rustup, which stays the same when the compiler is updated or another is chosen.
std::string identity_of_rustup() {
  const Path home = environment().get("RUSTUP_HOME").empty() ? environment().get("HOME") + "/.rustup"
                                                             : environment().get("RUSTUP_HOME");
  std::string identity = read_if_possible(home / "settings.toml");
  for (const Path& compiler : find_files(home, "toolchains/*/bin/rustc")) identity += identity_of_file(compiler);
  return identity;
}

std::string identity_of_compiler(const std::string& name, const Command& build) {
  const Path file = find_program(name, build);
  // What lies in the checkout belongs to the revision.
  if (!file.is_absolute() || !file_stamp(file) || (has_text(name, "/") && !name.starts_with('/'))) return {};
  std::string identity = identity_of_file(file);
  if (name == "rustc") identity += identity_of_rustup();
  if (std::filesystem::canonical(file).filename() == "ccache") {  // it stands before the real one on the PATH
    const std::string path = environment().get("PATH");
    for (const std::string_view folder : split(path, ':')) identity += identity_of_file(Path(folder) / name);
  }
  return identity;
}

bool is_named_in(const std::string& script, const std::string& variable) {
  const Strings words =
      runs_of(replace_all(replace_all(script, "${", "$"), "$", " $"), [](char c) { return is_word(c) || c == '$'; });
  return contains(words, '$' + variable);
}

}  // namespace

Keys toolchain_of(const Command& build) {
  const std::string script = build.script.text();
  Keys toolchain;
  for (const auto& [name, value] : environment()) {
    if (any_glob_match(idle_variables, name) || std::ranges::count(build.env, name, &Command::Variable::name) > 0) {
      continue;
    }
    if (contains(compiler_variables, name) || any_glob_match(build_variables, name) || is_named_in(script, name)) {
      toolchain.set(name, digest(name + '=' + value));
    }
  }
  if (!build.wrapper.empty()) return toolchain;  // its compilers are not those of this machine

  Strings compilers = usual_compilers;
  std::string declared = script;
  for (const auto& [name, value] : with_environment(build).env) declared += ' ' + (value ? value->text() : "");
  for (const std::string& word : program_words(declared)) {
    if (any_glob_match(compiler_names, Path(word).filename())) add_once(compilers, word);
  }
  for (const std::string& variable : compiler_variables) {
    for (const std::string& word : program_words(environment().get(variable))) {
      const std::string identity = identity_of_compiler(word, build);
      const std::string name = "the compiler in " + variable;
      if (!identity.empty()) toolchain.set(name, digest(toolchain.get(name) + identity));
    }
  }
  for (const std::string& name : compilers) {
    const std::string identity = identity_of_compiler(name, build);
    if (!identity.empty()) toolchain.set("the compiler " + name, digest(identity));
  }
  return toolchain;
}

}  // namespace furlong
