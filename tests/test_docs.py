"""No table, code sample, picture or link in the docs is stale."""

import doctest
import re
import sys

import pytest

from . import docs
from .faulty import Port
from .support import EXAMPLES, ROOT, TEN, signed

pages = pytest.mark.parametrize("page", docs.PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pages
@pytest.mark.skipif(sys.platform == "win32", reason="the samples are for a POSIX shell")
def test_tables_and_samples(page, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    assert docs.refreshed(page, tmp_path) == text, "run python -m tests.docs"
    for picture in tmp_path.glob("*.svg"):
        assert picture.read_text() == (EXAMPLES / picture.name).read_text()
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "sample"}
    for kind, sample in re.findall(r"^```(python|pycon)\n(.*?)```", text, re.M | re.S):
        if kind == "python":
            exec(sample, names)
        else:
            test = doctest.DocTestParser().get_doctest(sample, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names.update(test.globs)


def test_links():
    for page in docs.PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.+)$", target.read_text("utf-8"), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"```sh\n(.* tox)\n```", (ROOT / "README.md").read_text("utf-8"))
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_documents_defects_show_on_the_inputs_given_for_them():
    half = {"kind": "step", "learning_rate": 0.5}

    def right(X, y, rounds):
        said = Port("last direction").fit(X, y, rounds, half, X)["predictions"]
        return sum(a == b for a, b in zip(said, y))

    assert (right(*TEN, 3), right(*signed("++--+"), 1)) == (4, 1)
    with pytest.raises(ZeroDivisionError):
        Port("zero error unguarded").fit(*signed("--++"), 1, half, [])
    for rule in (half, {"kind": "grid", "steps": 10}):
        exact, noisy = (
            Port(bug).fit(*signed("+-+---+-"), 2, rule, []) for bug in ("", "rounding decides ties")
        )
        assert exact["rounds"][1]["stump"] != noisy["rounds"][1]["stump"]
