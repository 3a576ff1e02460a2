"""The generated completions, in the real bash, zsh and fish."""
import pytest
from harness import wait_until


def complete_in_bash(furlong, line):
    words = line.split(" ")
    return furlong.sh(f". <(furlong generate bash); COMP_WORDS=({line}); COMP_CWORD={len(words) - 1}; "
                      f"_furlong furlong {words[-1]} {words[-2]}; echo ${{COMPREPLY[*]}}").out


def complete_in_fish(furlong, line):
    return furlong.execute(["fish", "-c", f"furlong generate fish | source; complete -C '{line}'"]).out


def complete_in_zsh(furlong, line):
    """It completes only at a prompt."""
    furlong.write("_furlong", furlong("generate", "zsh").out)
    furlong.write(".zshrc", "fpath=($PWD $fpath); autoload compinit; compinit -u; furlong() { echo $* > line; exit; }")
    furlong.write("type.zsh", f"""
        zmodload zsh/zpty; zpty shell ZDOTDIR=$PWD zsh -d -i
        zpty -w shell $'{line}\\t'; zpty -r shell""")
    furlong.execute(["zsh", "type.zsh"], status=None)
    wait_until(lambda: furlong.lines("line"))
    return furlong.lines("line")[0]


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_zsh, complete_in_fish])
@pytest.mark.parametrize("line, word", [
    ("furlong bis", "bisect"), ("furlong diff --skip-dev", "--skip-develop"), ("furlong check --format ju", "junit")])
def test_completions(furlong, complete, line, word):
    assert word in complete(furlong, line).split()
