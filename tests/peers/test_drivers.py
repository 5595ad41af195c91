"""Each peer fails exactly the vectors that its known-failures file explains."""

import os
import shutil
import sys

import pytest

from ..support import ROOT, command

DRIVERS = ROOT / "spec" / "drivers"
DECLARED = {
    "scikit_learn": ["--criterion", "gini", "--precision", 32],
    "opencv": ["--criterion", "gini", "--precision", 32],
    "weka": ["--criterion", "entropy"],
}


@pytest.mark.parametrize("peer", DECLARED)
def test_a_peer(peer):
    jar = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
    if peer == "weka" and not (shutil.which("javac") and os.path.exists(jar)):
        pytest.skip("needs a JDK and Weka 3.6: apt-get install default-jdk weka, or set WEKA_JAR")
    options = ["--alpha-scale", "full", "--stopping", "rounds", *DECLARED[peer]]
    options += ["--known-failures", DRIVERS / f"{peer}.known"]
    done = command("check", *options, "--", sys.executable, DRIVERS / f"{peer}.py")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines()[-1] in (ROOT / "spec" / "manual" / "peers.md").read_text()
