import pytest

from adaboost_ref.cli import main


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, and gives its status, output and error output."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return (status, *capsys.readouterr())

    return run
