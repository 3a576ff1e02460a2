"""From `furlong init` to the gate, in each kind of project. «before|after» marks a slowdown."""
import pytest
from planted import side_of
from repository import Repository

SUM = "for (long i = 0; i < «1|20»0000000; ++i) sum = (sum * 7 + i) % 1009;"
PYTHON = {"pyproject.toml": '[project]\nname = "shop"\nversion = "1"',
          "src/shop/__init__.py": "def work():\n    return sum(i * i for i in range(«3|60»00000))"}
NODE = {"package.json": '{"name": "shop", "version": "1.0.0"}',
        "index.js": f"exports.work = () => {{ let sum = 0; {SUM.replace('long', 'let')} return sum; }};"}
CARGO = {"Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"',
         "src/lib.rs": "pub fn work(seed: u64) -> u64 { (0..«1|12»0_000_000).fold(seed, |s, i| (s * 7 + i) % 1009) }"}
RUST_MAIN = 'fn main() { println!("{}", shop::work(std::env::args().count() as u64)); }'
GO = {"go.mod": "module example.org/shop\n\ngo 1.19",
      "sums/work.go": "package sums\nfunc Work() (sum int) {\n"
                      "for i := 0; i < «1|12»000000; i++ { sum = (sum*7 + i) % 1009 }\nreturn\n}"}
MAVEN = {"pom.xml": """<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId>
             <version>1</version><properties><maven.compiler.release>17</maven.compiler.release></properties>
             <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
             </plugins></build></project>""",
         ".mvn/maven.config": "--offline -Dmaven.repo.local=/usr/share/maven-repo",
         "src/main/java/shop/Sums.java":
             f"package shop;\nclass Sums {{ static long work() {{ long sum = 0; {SUM} return sum; }} }}"}
C_MAIN = "long work(long);\nint main(int count, char** words) { return work(count) < 0; }"


def cmake(*lines, folder=""):
    head = ["cmake_minimum_required(VERSION 3.16)", "project(shop C)", "add_library(sums sums.c)"]
    return {"CMakeLists.txt": "\n".join([*head, *lines]), f"{folder}main.c": C_MAIN,
            "sums.c": f"long work(long sum) {{ {SUM} return sum; }}"}


# Each with what the campaign is to run.
PROJECTS = {
    "python": ("benchmarks/sums.py", {**PYTHON, "benchmarks/sums.py": "import shop\nprint(shop.work())"}),
    "node": ("node bench.js", {**NODE, "bench.js": 'console.log(require("./index.js").work());'}),
    "cargo": ("--bench sums", {**CARGO, "benches/sums.rs": RUST_MAIN,
                               "Cargo.toml": CARGO["Cargo.toml"] + '\n[[bench]]\nname = "sums"\nharness = false'}),
    "go": ("-test.bench", {**GO, "sums/work_test.go": """package sums
        import "testing"
        var kept int
        func BenchmarkWork(b *testing.B) { for i := 0; i < b.N; i++ { kept = Work() } }""".replace("    ", "")}),
    "maven": ("shop.SumsBench", {**MAVEN, "src/test/java/shop/SumsBench.java": """package shop;
        public class SumsBench { public static void main(String[] words) { System.out.println(Sums.work()); } }"""}),
    "cmake": ("bench/sums_bench", {
        **cmake('option(SHOP_BENCH "" OFF)', "if(SHOP_BENCH)", "add_subdirectory(bench)", "endif()", folder="bench/"),
        "bench/CMakeLists.txt": "add_executable(sums_bench main.c)\ntarget_link_libraries(sums_bench sums)"}),
}
OTHERS = {
    "pytest-benchmark": ("--benchmark-only", {
        "pyproject.toml": "", "shop.py": PYTHON["src/shop/__init__.py"].replace("00000", "000"),
        "tests/test_sums.py": "import shop\ndef test_work(benchmark):\n    benchmark(shop.work)"}),
    "python's tests": ("unittest", {
        **PYTHON, "tests/test_sums.py": "import shop, unittest\nclass Sums(unittest.TestCase):\n"
                                        "    def test_work(self):\n        assert shop.work()"}),
    "python's program": ("-m shop", {**PYTHON, "src/shop/__main__.py": "import shop\nshop.work()"}),
    "node's tests": ("npm test", {**NODE, "package.json": '{"scripts": {"test": "node test/sums.js"}}',
                                  "test/sums.js": 'require("..").work();'}),
    "cargo's tests": ("cargo test", {**CARGO, "tests/sums.rs": "#[test]\n" + RUST_MAIN.replace("main", "sums")}),
    "cargo's program": ("release/shop", {**CARGO, "src/main.rs": RUST_MAIN}),
    "go's program": ("{build}/program", {
        **GO, "cmd/shop/main.go": 'package main\nimport "example.org/shop/sums"\nfunc main() { print(sums.Work()) }'}),
    "cmake's program": ("{build}/shop", cmake("add_executable(${PROJECT_NAME} main.c)",
                                              "target_link_libraries(shop sums)")),
    "cmake's tests": ("ctest", cmake("add_executable(check main.c)", "target_link_libraries(check sums)",
                                     "enable_testing()", "add_test(NAME sums COMMAND check)")),
}
# A busy machine can neither hide the slowdown nor keep equal sides from passing.
WIDE = ["--threshold", "40%", "--format", "json"]


def started(furlong, runs, files):
    furlong.env["PATH"] = "/usr/bin:" + furlong.env["PATH"]  # for Debian's pytest
    repository = Repository(furlong)
    repository.commit(**side_of(files, False), **{"README.md": "A shop."})
    assert "furlong diff" in furlong("init").err and runs in (furlong / "furlong.yaml").read_text()
    return repository


def assert_fails_when_slowed(furlong, files):
    for name, text in side_of(files, True).items():
        furlong.write(name, text + "\n")
    gate = furlong("diff", *WIDE, status=1).json
    assert [each["verdict"] for each in gate["comparisons"]] == ["worse"] and gate["failures"] == []


@pytest.mark.parametrize("kind", PROJECTS)
def test_a_new_campaign_passes_an_edit_of_the_readme_and_fails_a_slowdown(furlong, kind):
    runs, files = PROJECTS[kind]
    started(furlong, runs, files)
    furlong.write("README.md", "A fine shop.\n")
    assert [each["verdict"] for each in furlong("diff", *WIDE).json["comparisons"]] in (["same"], ["inconclusive"])
    assert_fails_when_slowed(furlong, files)


@pytest.mark.parametrize("kind", OTHERS)
def test_whatever_else_a_project_can_run_is_measured(furlong, kind):
    started(furlong, *OTHERS[kind])
    assert_fails_when_slowed(furlong, OTHERS[kind][1])


def test_a_go_program_without_its_paths_is_still_explained(furlong):
    started(furlong, *OTHERS["go's program"])
    furlong.write("sums/work.go", side_of(GO, True)["sums/work.go"].replace("12000000", "120000000"))
    (comparison,) = furlong("diff", "--explain", "--budget", "25s", *WIDE, status=1).json["comparisons"]
    assert [(cause["file"], cause["touched"]) for cause in comparison["causes"][:1]] == [("sums/work.go", True)]


def test_an_editable_install_in_the_projects_environment_does_not_stand_in(furlong):
    runs, files = PROJECTS["python"]
    furlong.sh("/usr/bin/python3 -m venv --without-pip .venv; echo .venv > .gitignore; "
               "echo $PWD/src > $(echo .venv/lib/*/site-packages)/shop.pth")
    started(furlong, "{here}/.venv/bin/python", files)
    assert_fails_when_slowed(furlong, files)


@pytest.mark.parametrize("files", [PYTHON, NODE, CARGO, GO, MAVEN], ids=["python", "node", "cargo", "go", "maven"])
def test_a_project_with_nothing_to_run_is_told_what_to_write(furlong, files):
    Repository(furlong).commit(**side_of(files, False))
    wanted = furlong("init").err.partition("so write ")[2].split()[0]
    furlong.write("README.md", "A shop.")
    assert f"names {wanted}, but the working tree has no such file" in furlong.refusal("diff")
