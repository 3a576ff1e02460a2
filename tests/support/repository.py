"""Real git repositories, with a local bare one as the remote."""
from pathlib import Path

from harness import RATE, Project

# The "program" is a file that holds its own speed. Every build leaves a line in builds.txt beside the project.
SETTINGS = {
    "build": "cp speed program; echo $(cat speed) {build_args...} >> $COUNT",
    "run": "echo rate=$(cat program)",
    "read": RATE,
    "metrics": {"rate": {"better": "higher"}},
}


class Repository:
    def __init__(self, furlong, branch="main"):
        self.furlong = furlong
        self.outside = furlong.folder.parent
        (self.outside / "gitconfig").write_text(
            f"[user]\nname = Test\nemail = test@localhost\n[init]\ndefaultBranch = {branch}\n"
            "[protocol \"file\"]\nallow = always\n")
        furlong.env.update(GIT_CONFIG_GLOBAL=str(self.outside / "gitconfig"), GIT_CONFIG_NOSYSTEM="1",
                           COUNT=str(self.outside / "builds.txt"))
        self.git("init")
        self.git("init", "--bare", self.outside / "remote.git")
        self.git("remote", "add", "origin", self.outside / "remote.git")

    def git(self, *words, **options):
        return self.furlong.execute(["git", *words], **options).out.strip()

    def commit(self, message="Change", **files):
        for name, content in files.items():
            self.furlong.write(name, f"{content}\n")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def campaign(self, **settings):
        self.furlong.campaign(**{**SETTINGS, **settings})

    def builds(self):
        """The lines that builds have left since the last call."""
        path = self.outside / "builds.txt"
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return lines

    def clone(self, name, *options):
        """Another user of the remote."""
        self.git("clone", *options, f"file://{self.outside}/remote.git", self.outside / name)
        other = Project(self.outside / name)
        other.env = self.furlong.env
        return other

    def state(self):
        """Every file of the work tree and of .git, except the results."""
        return {path: path.read_bytes() for path in Path(self.furlong.folder).rglob("*")
                if path.is_file() and ".results" not in str(path) and path.name != "background.log"}


def ratios(answer):
    return {c["variant"]["revision"]: round(c["ratio"], 3) for c in answer.json["comparisons"]}
