"""Nobody knows what the builds in a release's cache were made with, or from."""
import releases
from promises import release_beside
from repository import Repository, ratios


def first_release(furlong):
    return release_beside(furlong, releases.RELEASES[0])


def test_a_head_that_was_built_from_leftovers_is_built_again(furlong):
    repo = Repository(furlong)
    repo.campaign(build="test -e program || cp speed program")
    repo.commit(speed=100)
    furlong.sh("cp speed program; echo 50 > speed")
    assert ratios(first_release(furlong)("diff", "--format", "json")) == {"head": 1}
    assert ratios(furlong("diff", "--format", "json", status=1)) == {"head": 0.5}


def test_an_old_base_is_built_again_before_it_meets_a_new_head(furlong):
    repo = Repository(furlong)
    repo.campaign(build="sh make.sh")
    repo.commit(README="one", **{"make.sh": "echo ${CFLAGS:-100} > program"})
    furlong.write("README", "two")
    first_release(furlong)("diff", env={**furlong.env, "CFLAGS": "200"})
    furlong.write("README", "three")
    furlong.env.pop("CFLAGS", None)
    assert ratios(furlong("diff", "--format", "json")) == {"head": 1}
