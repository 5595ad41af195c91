"""The package outside its checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from .support import EXAMPLES, ROOT

PACKAGE = ROOT / "adaboost_ref"


def isolated(folder, path, script):
    """No site-packages, no environment, and no checkout in sight."""
    argv = [
        sys.executable,
        "-I",
        "-S",
        "-c",
        f"import sys; sys.path.insert(0, {str(path)!r})\n{script}",
    ]
    return subprocess.check_output(argv, cwd=folder, text=True)


def test_the_library_works_alone_under_another_name(tmp_path):
    copy = tmp_path / "vendor" / "ada"
    for room in ("algorithms", "library"):
        shutil.copytree(PACKAGE / room, copy / room)
    shutil.copy(PACKAGE / "__init__.py", copy)
    script = "from vendor.ada import train; print(train([[0], [1]], ['a', 'b']).predict([[1]]))"
    assert isolated(tmp_path, tmp_path, script) == "['b']\n"


def test_the_wheel_runs_as_a_zip_file_and_holds_the_vectors(tmp_path, monkeypatch):
    hatchling = pytest.importorskip("hatchling.build")
    monkeypatch.chdir(ROOT)
    wheel = tmp_path / hatchling.build_wheel(str(tmp_path))
    with zipfile.ZipFile(wheel) as archive:
        assert "adaboost_ref/py.typed" in archive.namelist()
        (metadata,) = [
            archive.read(name) for name in archive.namelist() if name.endswith("METADATA")
        ]
    assert b"Requires-Dist" not in metadata
    script = f"""
import adaboost_ref.estimators
from adaboost_ref.cli import main
main(["train", {str(EXAMPLES / "plants.csv")!r}, "--out", "m.json", "--plot", "p.svg"])
main(["export", "m.json", "--to", "c"])
main(["check", "--", sys.executable, {str(ROOT / "spec" / "drivers" / "library.py")!r}])
"""
    printed = isolated(tmp_path, wheel, script)
    assert "int predict(" in printed
    assert printed.endswith(" passed, 0 failed\n")
