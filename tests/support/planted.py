"""Regressions planted in Python, Node and Java. «before|after» marks a change, and REPEATS sets a run's length."""
import re
import subprocess
import tarfile
import tempfile
import textwrap
from pathlib import Path
from typing import Any

from harness import from_debian

PYTHON = """from library import work


def steady():
    total = 0
    for i in range(400000):
        total += i % 7


if __name__ == "__main__":
    for _ in range(REPEATS):
        steady()
        work()
"""
NODE = """const { work } = require("./library.js");

function steady() {
  let total = 0;
  for (let i = 0; i < 6e6; ++i) total = (total * 31 + i) % 1000003;
  return total;
}

async function main() {
  for (let i = 0; i < REPEATS; ++i) process.exitCode = steady() + (await work()) < 0 ? 1 : 0;
}

main();
"""
JAVA = """public class Main {
  static long steady() {
    long total = 0;
    for (int i = 0; i < 6000000; ++i) total = (total * 31 + i) % 1000003;
    return total;
  }

  public static void main(String[] words) throws Exception {
    long total = 0;
    for (int i = 0; i < REPEATS; ++i) total += steady() + shop.Library.work();
    System.exit(total == 1 ? 1 : 0);
  }
}
"""


def python(text, others=dict):
    return lambda: ({"bench.py": PYTHON, "library.py": textwrap.dedent(text).lstrip(), **others()},
                    {"run": "/usr/bin/python3 bench.py"})


def node(text, others=dict):
    return lambda: ({"bench.js": NODE, "library.js": textwrap.dedent(text).lstrip(), **others()},
                    {"run": "node bench.js"})


def java(text, others=dict):
    library = f"package shop;\n\nimport java.util.*;\n\npublic class Library {{{text}\n}}\n"
    return lambda: ({"src/Main.java": JAVA, "src/shop/Library.java": library, **others()},
                    {"build": "javac -encoding UTF-8 -nowarn -sourcepath src -d {build} src/Main.java",
                     "run": "java -cp {build} Main"})


def library_in(folder, glob, prefix, file, before, after):
    files = {f"{prefix}/{path.relative_to(folder)}": path.read_text().replace("«", "<").replace("»", ">")
             for path in folder.glob(glob)}
    assert files[f"{prefix}/{file}"].count(before) == 1
    files[f"{prefix}/{file}"] = files[f"{prefix}/{file}"].replace(before, f"«{before}|{after}»")
    return files


def markdown_it():
    return library_in(Path("/usr/lib/python3/dist-packages/markdown_it"), "**/*.py", "markdown_it", "common/utils.py",
                      "    return html.escape(raw)", "    return ''.join([html.escape(letter) for letter in raw])")


def semver():
    with tempfile.TemporaryDirectory() as folder:
        name = subprocess.check_output(["npm", "pack", "--silent", "semver@7.6.3"], cwd=folder, text=True).strip()
        with tarfile.open(f"{folder}/{name}") as archive:
            archive.extractall(folder)
        return library_in(Path(folder, "package"), "**/*.js", "semver", "internal/identifiers.js",
                          "anum = numeric.test(a)", "anum = new RegExp(numeric.source).test(`${a}`.normalize())")


def commons_codec():
    return library_in(from_debian("source", "libcommons-codec-java") / "src/main/java", "**/*.java", "src",
                      "org/apache/commons/codec/language/Soundex.java", "final int index = ch - 'A';",
                      "final int index = String.valueOf(ch).matches(\"[A-Z]\") ? ch - 'A' : -1;")


PLANTED = {
    "python": {
        "loop": ("scan", python("""
            def scan():
                return sum(i * i for i in range(«50000|600000»))

            def work():
                scan()""")),
        "algorithm": ("has", python("""
            class Index:
                def __init__(self):
                    self.items = list(range(3000))
                    self.known = set(self.items)

                def has(self, item):
                    return item in «self.known|self.items»

            def work():
                index = Index()
                for i in range(3000):
                    index.has(i)""")),
        "more calls": ("caller", python("""
            def callee():
                for _ in range(5000):
                    pass

            def caller():
                for _ in range(«60|700»):
                    callee()

            def work():
                caller()""")),
        "standard library": ("settings", python("""
            import copy
            DEFAULTS = {"sizes": list(range(40))}

            def settings():
                return «dict|copy.deepcopy»(DEFAULTS)

            def work():
                for _ in range(2500):
                    settings()""")),
        "thread": ("worker", python("""
            import threading

            def worker():
                for _ in range(«200000|3000000»):
                    pass

            def work():
                thread = threading.Thread(target=worker)
                thread.start()
                thread.join()""")),
        "sleep": ("back_off", python("""
            import time

            def back_off():
                time.sleep(«0.001|0.07»)

            def work():
                back_off()""")),
        "markdown-it-py": ("escapeHtml", python("""
            from markdown_it import MarkdownIt
            TEXT = "# Title\\n\\nSome *words* here.\\n\\n" * 10 + "```\\n" + "a line of code, long enough\\n" * 2500

            def work():
                MarkdownIt().render(TEXT)""", markdown_it)),
    },
    "node": {
        "loop": ("scan", node("""
            function scan() {
              let sum = 0;
              for (let i = 0; i < «1|9»e6; ++i) sum = (sum * 7 + i) % 1009;
              return sum;
            }
            exports.work = () => scan();""")),
        "algorithm": ("has", node("""
            class Index {
              items = Array.from({ length: 5000 }, (_, i) => `item ${i}`);
              known = new Set(this.items);
              has(item) {
                return «this.known.has|this.items.includes»(item);
              }
            }
            exports.work = function work() {
              const index = new Index();
              let found = 0;
              for (const item of index.items) found += index.has(item);
              return found;
            };""")),
        "more calls": ("caller", node("""
            function callee(sum) {
              for (let i = 0; i < 1e4; ++i) sum = (sum * 7 + i) % 1009;
              return sum;
            }
            function caller() {
              let sum = 0;
              for (let i = 0; i < «100|900»; ++i) sum = callee(sum);
              return sum;
            }
            exports.work = () => caller();""")),
        "allocations": ("settings", node("""
            const defaults = { sizes: Array.from({ length: 40 }, (_, i) => i) };
            function settings() {
              return «defaults|JSON.parse(JSON.stringify(defaults))»;
            }
            exports.work = function work() {
              let sum = 0;
              for (let i = 0; i < 3e4; ++i) sum += settings().sizes.length;
              return sum;
            };""")),
        "callback": ("widths", node("""
            const numbers = Array.from({ length: 3e5 }, (_, i) => i);
            async function widths() {
              await null;
              return numbers.map((number) => {
                return «number % 7|number.toFixed(3).padStart(20).trim().length»;
              });
            }
            exports.work = async () => (await widths()).length;""")),
        "sleep": ("backOff", node("""
            function backOff() {
              Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, «1|70»);
              return 0;
            }
            exports.work = () => backOff();""")),
        "semver": ("compareIdentifiers", node("""
            const SemVer = require("./semver/classes/semver.js");
            const versions = Array.from({ length: 9000 }, (_, i) => new SemVer(`1.${(i * 7919) % 503}.${i % 11}`));
            exports.work = () => [...versions].sort((a, b) => a.compare(b)).length;""", semver)),
    },
    "java": {
        "loop": ("scan", java("""
          static long scan() {
            long sum = 0;
            for (int i = 0; i < «1|12»000000; ++i) sum = (sum * 7 + i) % 1009;
            return sum;
          }
          public static long work() { return scan(); }""")),
        "algorithm": ("has", java("""
          static class Index {
            final List<Integer> items = new ArrayList<>();
            boolean has(int item) {
              return «Collections.binarySearch(items, item) >= 0|items.contains(item)»;
            }
          }
          public static long work() {
            Index index = new Index();
            for (int i = 0; i < 12000; ++i) index.items.add(i);
            return index.items.stream().filter(item -> index.has(item)).count();
          }""")),
        "more calls": ("caller", java("""
          static long callee(long sum) {
            for (int i = 0; i < 10000; ++i) sum = (sum * 7 + i) % 1009;
            return sum;
          }
          static long caller() {
            long sum = 0;
            for (int i = 0; i < «100|1200»; ++i) sum = callee(sum);
            return sum;
          }
          public static long work() { return caller(); }""")),
        "copies": ("render", java("""
          static String render() {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 12000; ++i) text«| = new StringBuilder(text.toString())».append(i);
            return text.toString();
          }
          public static long work() { return render().length(); }""")),
        "overload in a thread": ("mix(String)", java("""
          static volatile long kept;
          static void mix(long seed) {
            for (int i = 0; i < 2000000; ++i) seed = (seed * 7 + i) % 1009;
            kept = seed;
          }
          static void mix(String text) {
            long sum = 0;
            for (int i = 0; i < «1|12»000000; ++i) sum = (sum * 7 + text.charAt(i % 4)) % 1009;
            kept = sum;
          }
          public static long work() throws Exception {
            Thread thread = new Thread(() -> { mix(3); mix("text"); });
            thread.start();
            thread.join();
            return kept;
          }""")),
        "sleep": ("backOff", java("""
          static void backOff() throws Exception {
            Thread.sleep(«1|70»);
          }
          public static long work() throws Exception { backOff(); return 0; }""")),
        "commons-codec": ("Soundex.map", java("""
          public static long work() {
            long sum = 0;
            var soundex = new org.apache.commons.codec.language.Soundex();
            for (int i = 0; i < 80000; ++i) sum += soundex.encode("Washington").length();
            return sum;
          }""", commons_codec)),
    },
}


def side_of(files: dict[str, str], is_after: bool, repeats: int = 1) -> dict[str, str]:
    return {name: re.sub(r"«(.*?)\|(.*?)»", r"\2" if is_after else r"\1", text).replace("REPEATS", str(repeats))
            for name, text in files.items()}


def is_right(cause: dict[str, Any], culprit: str, files: dict[str, str]) -> bool:
    """Whether it names the function, and the line of the change."""
    lines = files.get(cause["file"], "").split("\n")
    return culprit in cause["function"] and cause["touched"] and "«" in lines[cause["line"] - 1]
