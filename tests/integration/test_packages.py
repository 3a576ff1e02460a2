"""What 'make package' and 'cmake --install' give."""
import shutil

import pytest
from harness import ROOT

PACKAGES = ROOT / "build/packages"


def test_the_tarballs_program_needs_no_library_and_no_root(furlong):
    furlong.sh(f"mkdir -p root/bin root/tmp; tar -C root --strip-components=1 -xzf {PACKAGES}/*.tar.gz; "
               "chmod 777 root/tmp; mkdir root/proc root/dev")
    shutil.copy(shutil.which("busybox"), furlong / "root/bin/sh")
    furlong.write("root/tmp/furlong.yaml", """
        matrix: {size: [1, 2, 4], side: [3, 模型]}
        run: echo $(({size} * 10)) MB/s
        read: {regex: '(?P<speed>.+)'}
        compare: side
    """)
    answer = furlong.execute(["unshare", "-m", "sh", "-ec", """
        mount --rbind /proc root/proc; mount --rbind /dev root/dev
        chroot --userspec=65534:65534 root furlong run /tmp/furlong.yaml --outdir /tmp/pictures"""])
    assert "6 runs, none failed" in answer.out and "error" not in answer.err
    assert (furlong / "root/tmp/pictures/heatmap_summary.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("install", [f"dpkg-deb -x {PACKAGES}/*.deb .", f"cmake --install {ROOT}/build --prefix usr"],
                         ids=["deb", "cmake"])
def test_an_installed_furlong_runs_a_campaign(furlong, install):
    furlong.sh(f"{install}; usr/bin/furlong init; usr/bin/furlong run")
    manual = furlong.sh("MANWIDTH=100 man --warnings -M usr/share/man furlong")
    assert "--base-branch" in manual.out and manual.err == ""
    for name in ["bash-completion/completions/furlong", "zsh/site-functions/_furlong",
                 "fish/vendor_completions.d/furlong.fish", "doc/furlong/docs/furlong.schema.json"]:
        assert (furlong / "usr/share" / name).stat().st_size > 0
