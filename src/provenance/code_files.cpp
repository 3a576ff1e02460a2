#include "provenance/code_files.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "process/tool.hpp"

namespace furlong {
namespace {

bool has_code_name(const Path& file) {
  static const Strings endings{".so",  ".sh",    ".bash", ".zsh",  ".env",  ".py",    ".pyc", ".pl",    ".pm",  ".rb",
                               ".js",  ".mjs",   ".cjs",  ".ts",   ".lua",  ".jl",    ".R",   ".php",   ".tcl", ".awk",
                               ".jar", ".class", ".dll",  ".wasm", ".node", ".cubin", ".ptx", ".hsaco", ".spv"};
  return contains(endings, file.extension().native()) || has_text(file.filename().native(), ".so.");
}

/// Not blocking, in case it has become a pipe.
Descriptor open_to_read(const Path& file) { return Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)); }

template <typename T>
bool read_at(const Descriptor& file, uint64_t offset, T& into) {
  return pread(file.get(), &into, sizeof into, static_cast<off_t>(offset)) == sizeof into;
}

/// Empty for what is not a dynamic 64-bit program.
std::string loader_of(const Path& program) {
  const Descriptor file = open_to_read(program);
  Elf64_Ehdr header{};
  if (!read_at(file, 0, header) || !std::equal(header.e_ident, header.e_ident + SELFMAG, ELFMAG) ||
      header.e_ident[EI_CLASS] != ELFCLASS64) {
    return {};
  }
  for (uint64_t i = 0; i < header.e_phnum; ++i) {
    Elf64_Phdr segment{};
    if (!read_at(file, header.e_phoff + i * header.e_phentsize, segment) || segment.p_type != PT_INTERP) continue;
    std::array<char, 512> name{};
    return pread(file.get(), name.data(), name.size() - 1, static_cast<off_t>(segment.p_offset)) > 0 ? name.data() : "";
  }
  return {};
}

Strings children_of(const std::string& process) {
  Strings children;
  std::error_code error;
  for (std::filesystem::directory_iterator task("/proc/" + process + "/task", error); task != end(task);
       task.increment(error)) {
    const std::string list = read_if_possible(task->path() / "children");
    for (const std::string_view child : split(trim(list), ' ')) {
      if (!child.empty()) children.emplace_back(child);
    }
  }
  return children;
}

}  // namespace

bool may_be_code(const Path& file) {
  struct stat about{};
  if (stat(file.c_str(), &about) != 0 || !S_ISREG(about.st_mode)) return false;
  return (about.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0 || has_code_name(file);
}

bool is_code(const Path& file) {
  if (!may_be_code(file)) return false;
  if (has_code_name(file)) return true;
  std::array<char, SELFMAG> bytes{};
  if (!read_at(open_to_read(file), 0, bytes)) return false;
  const std::string_view start(bytes.data(), bytes.size());
  return start == ELFMAG || start.starts_with("#!");
}

bool is_source(const Path& file) {
  static const Strings endings{".c",  ".cc",  ".cpp",  ".cxx", ".h",  ".hh",  ".hpp", ".inc",
                               ".cu", ".cuh", ".hip",  ".s",   ".S",  ".f",   ".f90", ".F90",
                               ".rs", ".go",  ".java", ".kt",  ".cs", ".zig", ".mk",  ".cmake"};
  static const Strings names{"Makefile",   "makefile", "GNUmakefile", "CMakeLists.txt",
                             "Cargo.toml", "go.mod",   "meson.build", "pom.xml"};
  return contains(endings, file.extension().native()) || contains(names, file.filename().native());
}

bool is_setting(const Path& file) {
  static const Strings endings{"", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".sql"};
  return contains(endings, file.extension().native());
}

Keys deciding_variables() {
  Keys variables;
  for (const char* name :
       {"LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH", "PERL5LIB", "RUBYLIB", "NODE_PATH", "CLASSPATH", "VIRTUAL_ENV",
        "CONDA_PREFIX", "OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"}) {
    if (const std::string value = environment().get(name); !value.empty()) variables.set(name, value);
  }
  return variables;
}

bool is_interpreter(const std::string& program) {
  static const Strings names{"sh",   "bash",   "dash",   "zsh",    "ksh",     "csh",  "tcsh",    "fish",
                             "ash",  "python", "pypy",   "perl",   "ruby",    "node", "nodejs",  "deno",
                             "bun",  "lua",    "luajit", "julia",  "Rscript", "php",  "tclsh",   "awk",
                             "gawk", "mawk",   "java",   "octave", "guile",   "uv",   "torchrun"};
  const std::string name = Path(program).filename();
  return contains(names, name.substr(0, name.find_last_not_of("0123456789.") + 1));
}

bool is_below(const Path& file, const Path& folder) {
  const std::string_view path = file.native();
  const std::string_view start = folder.native();
  return !start.empty() && path.starts_with(start) && (path.size() == start.size() || path[start.size()] == '/');
}

bool is_system_path(const Path& file) {
  static const std::vector<Path> folders{"/usr",   "/bin", "/sbin", "/lib", "/lib32",
                                         "/lib64", "/etc", "/proc", "/sys", "/dev"};
  static const Path local = "/usr/local";
  return !is_below(file, local) &&
         std::ranges::any_of(folders, [&](const Path& folder) { return is_below(file, folder); });
}

std::string watched_digest(const Path& file, bool of_system) {
  if (!of_system) return file_digest(file).substr(0, 16);
  const FileStamp stamp = file_stamp(file).value_or(FileStamp{});
  return fmt::format("{}@{}", stamp.size, stamp.modified_ns / 1'000'000'000);
}

Path source_of(const Path& file) {
  if (file.extension() != ".pyc" || file.parent_path().filename() != "__pycache__") return file;
  const std::string name = file.filename();
  return file.parent_path().parent_path() / (name.substr(0, name.find('.')) + ".py");
}

std::vector<Path> cached_forms_of(const Path& source) {
  const Path cache = source.parent_path() / "__pycache__";
  if (source.extension() != ".py" || !is_folder(cache)) return {};
  return find_files(cache, source.stem().native() + ".*.pyc");
}

std::vector<Path> libraries_of(const Path& program, const Path& folder, const Keys& variables) {
  const std::string loader = loader_of(program);
  if (!Path(loader).filename().native().starts_with("ld") || access(loader.c_str(), X_OK) != 0 || !is_folder(folder))
    return {};
  // The loader finds libraries from where the program really lies, and not from a link to it.
  std::error_code ignored;
  const ToolAnswer answer =
      run_tool({{loader, "--list", std::filesystem::canonical(program, ignored)}, folder, variables, {}, 10});
  std::vector<Path> libraries;
  for (std::string_view line : split(answer.output, '\n')) {  // "libm.so.6 => /lib/libm.so.6 (0x7f00)"
    line = line.substr(0, line.rfind(" (0x"));
    if (const size_t arrow = line.find(" => "); arrow != line.npos) line.remove_prefix(arrow + 4);
    const Path library = absolute_path(folder / trim(line));
    if (file_stamp(library)) libraries.push_back(library);
  }
  return libraries;
}

std::vector<Path> code_in_use() {
  std::vector<Path> files;
  for (Strings processes = children_of("self"); !processes.empty();) {
    const std::string process = std::move(processes.back());
    processes.pop_back();
    for (std::string& child : children_of(process)) processes.push_back(std::move(child));
    const std::string maps = read_if_possible("/proc/" + process + "/maps");
    for (const std::string_view line : split(maps, '\n')) {  // "7f00-7f10 r-xp 0000 08:01 42   /lib/libm.so.6"
      const size_t path = line.find(" /");
      if (path != line.npos && has_text(line.substr(0, path), " r-x")) files.emplace_back(line.substr(path + 1));
    }
  }
  return files;
}

}  // namespace furlong
