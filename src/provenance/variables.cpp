#include "provenance/variables.hpp"

#include "base/hash.hpp"
#include "base/secrets.hpp"

namespace furlong {
namespace {

const Strings of_terminal = split_list(
    "TERM*,COLORTERM,COLORFGBG,COLUMNS,LINES,LS_COLORS,LSCOLORS,NO_COLOR,FORCE_COLOR,CLICOLOR*,PS[0-4],PROMPT_COMMAND,"
    "HISTFILE*,HISTSIZE,HISTCONTROL,HISTTIMEFORMAT,SHLVL,PWD,OLDPWD,_,DISPLAY,WAYLAND_DISPLAY,WINDOW,WINDOWID,"
    "WINDOWPATH,XAUTHORITY,TMUX*,STY,ZELLIJ*,KITTY_*,"
    "ALACRITTY_*,WEZTERM_*,GHOSTTY_*,KONSOLE_*,GNOME_*,KDE_*,VTE_*,ITERM_*,LC_TERMINAL*,WT_*,VSCODE_*,INSIDE_EMACS,"
    "*EDITOR,VISUAL,*PAGER,LESS*,MANPATH,INFOPATH,BROWSER,GPG_*,*ASKPASS*,MAKEFLAGS,MFLAGS,MAKELEVEL,MAKE_TERM*");
const Strings of_login = split_list(
    "HOME,USER,USERNAME,LOGNAME,MAIL,SHELL,HOSTNAME,SSH_*,SUDO_*,XDG_SESSION_*,XDG_RUNTIME_DIR,XDG_SEAT*,XDG_VTNR,"
    "XDG_CURRENT_DESKTOP,XDG_MENU_PREFIX,XDG_DATA_DIRS,XDG_CONFIG_DIRS,DBUS_*,DESKTOP_*,SESSION_MANAGER,MOTD_SHOWN,"
    "KRB5CCNAME,INVOCATION_ID,"
    "JOURNAL_STREAM,SYSTEMD_EXEC_PID,MANAGERPID,WSL_*,FURLONG_CACHE,FURLONG_RUN");
const Strings of_job = split_list(
    "CI,CI_*,GITHUB_*,GITLAB_*,RUNNER_*,ACTIONS_*,ImageOS,ImageVersion,BUILDKITE*,CIRCLE*,TRAVIS*,TEAMCITY_*,JENKINS_*,"
    "HUDSON_*,"
    "BUILD_ID,BUILD_NUMBER,BUILD_URL,BUILD_TAG,BUILD_DISPLAY_NAME,EXECUTOR_NUMBER,JOB_ID,JOB_NAME,JOB_URL,"
    "SLURM*,SRUN_*,PBS_*,LSB_*,LSF_*,SGE_*,FLUX_*");

bool can_be_input(const std::string& name, const std::string& value) {
  // The PATH counts through the programs that it finds.
  if (name.empty() || name == "PATH" || is_secret(name, value) || !evident_secrets(value).empty()) return false;
  return !any_glob_match(of_terminal, name) && !any_glob_match(of_login, name) && !any_glob_match(of_job, name);
}

}  // namespace

Keys hashed_variables(const std::string& salt, const PathNames& names) {
  Keys hashes{{salt_name, salt}};
  for (const auto& [name, value] : environment()) {
    if (!can_be_input(name, value)) continue;
    std::string text = salt + name;
    for (const std::string_view part : split(value, ':'))
      text.append(":").append(part.starts_with('/') ? names.name_of(std::string(part)) : part);
    hashes.set('$' + name, digest(text).substr(0, 16));
  }
  return hashes;
}

std::string prefix_of_variable(std::string_view name) {
  const size_t end_of_prefix = name.find('_', name.find_first_not_of('_'));
  return std::string(end_of_prefix == name.npos ? name : name.substr(0, end_of_prefix + 1));
}

}  // namespace furlong
