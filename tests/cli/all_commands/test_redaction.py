"""Nothing private reaches what people publish, and a failure stays readable."""
import base64
import json
import random
import re
import shlex
import string
import urllib.parse
import zlib

import pytest
from harness import RATE
from histories import changes, series
from repository import Repository

TOKEN = "tk4Hq7ZrW2mXc9Lb5Vn8"
QUESTIONS = [
    *(["report", "--format", form] for form in ("text", "md", "csv", "json", "html", "github", "heatmap")),
    *(["check", "--format", form] for form in ("text", "md", "github", "json", "junit")),
    *(["export", "--all", "--format", form] for form in ("json", "csv", "gobench")),
    *([command, "--format", form] for command in ("summary", "status") for form in ("md", "json")),
    *(["history", "show", "--format", form] for form in ("text", "md", "github", "csv", "json", "html"))]


@pytest.fixture
def home(furlong):
    """The project and the cache move into a home folder."""
    folder = furlong.folder.parent / "quillon"
    folder.mkdir()
    furlong.folder = furlong.folder.rename(folder / "project")
    furlong.env["HOME"] = str(folder)
    for name in ("FURLONG_CACHE", "XDG_CACHE_HOME"):
        furlong.env.pop(name, None)
    return folder


def packed_data(page):
    found = re.search(r">(eJ[A-Za-z0-9+/]{1000,})<", page)
    text = found[1] if found else ""
    return zlib.decompressobj().decompress(base64.b64decode(text + "A" * (-len(text) % 4))).decode()


def files_below(*folders):
    return {str(path.relative_to(folder)): path.read_bytes().decode(errors="replace")
            for folder in folders for path in folder.rglob("*") if path.is_file()}


def leaks(published, private):
    """Where twelve letters of a private text stand in a row, however they were quoted, escaped or wrapped."""
    def letters(text):
        return re.sub(r"&#?\w+;|%[0-9A-F]{2}|<br>|[^A-Za-z0-9]", "", text)

    pieces = {each[at:at + 12] for each in map(letters, private) for at in range(max(1, len(each) - 11))}
    texts = {name: letters(name + text + packed_data(text)) for name, text in published.items()}
    return sorted((name, piece) for name, text in texts.items() for piece in pieces if piece in text)


def made_up(rng, signs):
    size = rng.randint(14, 40)
    return "x7" + "".join(rng.choice(signs if rng.random() < 0.12 else string.ascii_letters + string.digits)
                          for _ in range(size)) + "Q"


def plant(furlong, rng, home):
    """A comparison with secrets and paths in its commands, variables, keys and logs. Returns the secrets."""
    name = rng.choice(["API_TOKEN", "HF_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "npm_config_authToken"])
    token, given, literal, password = (made_up(rng, signs) for signs in ("'\"\\$ /+=&<", "-_", "'", "!"))
    furlong.env[name] = token
    furlong.write("bench.sh", f"""
        case=$1
        echo "$2 rate=1"; echo "$PWD/x rate=2"; echo "postgres://app:{password}@db/x rate=3"
        printf '%s rate=4\\n' "of ${name}" "$HOME/data" "$3"
        if [ "$case" = fails ] && [ -e broken ]; then
          printf '%s\\n' "{'.' * rng.randint(270, 300)}${name} $DB_PASSWORD" "at $0 in $PWD" >&2
          echo {shlex.quote(urllib.parse.quote(token, safe=""))} >&2; exit 1
        fi""")
    repo = Repository(furlong)
    repo.campaign(vars={"password": None}, env={"DB_PASSWORD": literal}, build="cp bench.sh {build}", rounds=2,
                  matrix={"case": ["works", "fails"], "model": {"files": "models/*"},
                          "place": [f"{home}/a", f"https://me:{password}@host/a"]},
                  run="sh {build}/bench.sh {case} {model} {password} {place}",
                  read={"regex": r"^(?P<test>.+) rate=(?P<rate>\d)$", "keys": "test"})
    repo.commit(**{"models/a.gguf": "", ".gitignore": "*.results\n*.history\npublic"})
    return repo, name, [token, given, literal, password]


@pytest.mark.parametrize("seed", range(4))
def test_planted_secrets_and_paths_are_in_no_published_format(furlong, home, seed):
    rng = random.Random(seed)
    repo, name, secrets = plant(furlong, rng, home)
    given = ["--set", f"password={secrets[1]}"]
    furlong("history", "record", *given)
    repo.commit(broken="")
    first = furlong("diff", "--base", "HEAD~1", "--format", "github", *given, status=1)
    furlong("time", "-r", "2", f"true {shlex.quote(secrets[0])} {home}/a redis://:{secrets[3]}@host", "-o", "t.results",
            *(f"--export-{form}={home}/times.{form}" for form in ("json", "csv", "markdown", "asciidoc", "orgmode")))
    # All else is published by a later step, which has neither the secret nor that home.
    del furlong.env[name]
    furlong.env["HOME"] = "/nowhere"
    furlong.env["FURLONG_CACHE"] = str(home / ".cache/furlong")
    furlong("merge", "a=furlong.results", "-o", "all.results")
    furlong("history", "record", "--from", "t.results")
    furlong("history", "show", "--outdir", "public")
    published = {" ".join(words): furlong(*words, status=None).out
                 for words in [*QUESTIONS, ["export", "all.results"], ["report", "t.results", "--format", "html"]]}
    assert all(published.values())
    published.update(files_below(furlong / "furlong.results/report", furlong / "furlong.history", furlong / "public"))
    published.update({path.name: path.read_text() for path in home.glob("times.*")}, comment=first.out)
    assert leaks(published, [*secrets, home.name]) == []
    assert leaks({"stderr": first.err}, secrets) == []
    assert "{build}/bench.sh" in first.out and "{here}/models/a.gguf" in published["export --all --format json"]
    assert leaks({"logs": furlong("logs").out}, secrets[:1])  # they stay whole, and the search can find


def test_a_compressed_page_is_redacted_too(furlong, home):
    furlong.env["API_TOKEN"] = TOKEN
    furlong.campaign(run=f"seq -f \"$HOME/$API_TOKEN/{'x' * 200}/%g rate=5\" 5000",
                     metrics={"rate": {"better": "higher"}},
                     read={"regex": r"(?P<test>\S+) rate=(?P<rate>\d)", "keys": "test"})
    page = furlong("run", "--format", "html").out
    assert "~/${API_TOKEN}/xxx" in packed_data(page) and leaks({"page": page}, [TOKEN, home.name]) == []


def test_a_picture_is_drawn_as_that_of_the_short_name(furlong, home):
    """No search can look into pixels."""
    furlong.env["API_TOKEN"] = TOKEN
    for folder, test in [("private", f"{home}/{TOKEN}"), ("plain", "~/${API_TOKEN}")]:
        furlong.write(f"{folder}/a.log", f"{test} rate=5\nother rate=6\n")
        furlong.campaign("r.yaml", read={"regex": r"(?P<test>\S+) rate=(?P<rate>\d)", "keys": "test"})
        furlong("import", folder, "--read", "r.yaml", "-o", f"{folder}.results")
        furlong("report", f"{folder}.results", "--outdir", f"{folder}.pictures")
    private, plain = ({path.name: path.read_bytes() for path in (furlong / f"{folder}.pictures").rglob("*.png")}
                      for folder in ("private", "plain"))
    assert private == plain and len(plain) > 1


def evidence_of(furlong, line):
    furlong.write("line", line + "\n")
    return furlong.one_run(status=1, run="cat line; false")["evidence"].splitlines()[-1]


@pytest.mark.parametrize("line, shown", [
    ("fetch https://ci:p@ssw0rd@host/a@b failed", "fetch https://ci:***@host/a@b failed"),
    ("s3://id:pa/ss+w0rd@bucket", "s3://id:***@bucket"),
    ("redis://:pw@host:6379", "redis://:***@host:6379"),
    (f"https://{TOKEN}@host/a.git", "https://***@host/a.git"),
    ("jdbc:postgresql://host/db?password=s3cr3t-x&ssl=1", "jdbc:postgresql://host/db?password=***&ssl=1"),
    ("+ export GITHUB_TOKEN='a b c 1234'", "+ export GITHUB_TOKEN='***'"),
    (f"serve --api-key {TOKEN} --password sunflower", "serve --api-key *** --password ***"),
    (f"curl -H 'Authorization: Bearer {TOKEN}'", "curl -H 'Authorization: Bearer ***'"),
    (f"{{'api_key': '{TOKEN}', 'n': 1}}", "{'api_key': '***', 'n': 1}"),
    ("invalid token: expected_identifier, --token is required, per_token=llama3-8b LLVM_PASS=loop-vectorize", None),
    ("ssh://git@host:22/a http://host:8080/@me http://[::1]:80/a@b", None),
    ("key=ed25519 sort_key=column_12 ms_per_token=12.3456 pass=loop-unroll2 TOKEN=$TOKEN", None)])
def test_a_secret_is_known_by_its_place(furlong, line, shown):
    assert evidence_of(furlong, line) == (shown or line)


@pytest.mark.parametrize("name, value", [
    *((name, TOKEN) for name in ("SSHPASS", "DB_PW", "AWS_CREDS", "SLACK_WEBHOOK_URL", "openai_key")),
    ("PGPASSWORD", "sunflower"), ("PGPASSWORD", "84619273")])
def test_a_secret_is_known_by_its_variable(furlong, name, value):
    furlong.env[name] = value
    assert evidence_of(furlong, f"denied for {value}") == f"denied for ${{{name}}}"


def test_an_axis_can_hold_a_secret(furlong):
    furlong.campaign(matrix={"token": [TOKEN]}, run="true {token}")
    furlong("run")
    assert TOKEN not in furlong("export").out


def test_settings_that_are_only_named_like_secrets_stay_readable(furlong):
    settings = {"POSTGRES_PASSWORD": "postgres", "API_KEY": "not-needed", "MAX_TOKENS": "131072", "USE_TOKEN": "1",
                "TOKEN_FILE": "secrets/token.txt", "CACHE_KEY": "linux-1234abcd", "SSH_KEY": "/bin/sh",
                "KEY_DISTRIBUTION": "zipfian-0.99", "CIPHER_KEY_ALG": "aes-256-gcm"}
    furlong.env.update(settings)
    assert evidence_of(furlong, " ".join(settings.values())) == " ".join(settings.values())


def test_only_whole_folders_get_short_names(furlong, home):
    furlong.write("lines", f"{home}/a\n{home}2/a\n-I{furlong.folder}/b\n{furlong.folder}.old\nin {home}.\n")
    assert home.name not in evidence_of(furlong, f"{home}/a".replace("/", "\\/"))
    assert furlong.one_run(status=1, run="cat lines; false")["evidence"].splitlines()[1:] == [
        "~/a", f"{home}2/a", "-I{here}/b", "~/project.old", "in ~."]


def test_the_plan_keeps_its_paths_and_masks_its_secrets(furlong, home):
    furlong.env["API_TOKEN"] = TOKEN
    furlong.campaign(vars={"word": TOKEN}, run="ls {here} {word}")
    command = f"ls {furlong.folder} ${{API_TOKEN}}"
    assert command in furlong("plan").out and furlong("plan", "--format", "json").json["cells"][0]["command"] == command


def test_a_short_name_selects_its_cell(furlong, home):
    furlong.campaign(matrix={"data": [f"{home}/a", f"{home}/b"]}, run="echo rate=1", read=RATE)
    furlong("run")
    assert [run["cell"] for run in furlong.runs("--only", "data=~/a")] == [{"data": "~/a"}]


def test_a_series_with_a_path_goes_on_in_another_folder_and_is_proven(furlong, home):
    repo = Repository(furlong)
    repo.campaign(rounds=2, matrix={"data": [f"{home}/a"]}, run="echo {here}/m rate=$(cat program)",
                  read={"regex": r"(?P<model>\S+) rate=(?P<rate>\d+)", "keys": "model"})
    commits = [repo.commit(speed=speed, note=note, **{".gitignore": "*.history"})
               for note, speed in enumerate([9, 6, 6])]
    furlong("history", "record", "--commit", commits[0])
    furlong.folder = furlong.folder.rename(home / "moved")
    furlong("history", "record")
    assert [(each["keys"], len(each["points"])) for each in series(furlong)] == [
        ({"data": "~/a", "model": "{here}/m"}, 2)]
    assert changes(furlong("history", "check", "--prove", "--format", "json", status=1)) == [
        (commits[1], "proven", 0.67)]


def test_results_that_differ_only_in_a_password_are_no_series(furlong):
    furlong("time", "-r", "2", "true db://a:one@host", "true db://a:two@host", "-o", "r")
    assert "differ only in a password" in furlong.refusal("history", "record", "--from", "r")


@pytest.mark.parametrize("text", ["::error::planted", "one\n::error::planted", "\u2003::error::x", "a ##[error]b",
                                  "##vso[task.complete]", "##teamcity[buildProblem]"])
def test_users_text_is_no_command_to_a_ci_runner(furlong, text):
    furlong.write("line", text + "\n")
    furlong.campaign(benchmarks={text: {"matrix": {"t": [text]}, "rounds": 2, "run": "true"},
                                 "failing": {"run": "cat line; false", "build": "cat line"},
                                 "unbuilt": {"run": "true", "build": "cat line; false {build}"}})
    for words in (["plan"], ["run"], ["report", "--format", "csv"], ["report", "--format", "github"], ["status"]):
        answer = furlong(*words, status=None)
        shown = answer.err + ("" if "csv" in words else answer.out)
        assert shown and not re.search(r"^\s*::|##\w*\[", shown, re.M), words
    assert json.dumps(text, ensure_ascii=False) in furlong("export").out
