"""The options of a run, as the command and train_table take them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..library.inputs import InputError, brief
from ..library.methods import METHODS, Method
from ..tables.labelled import CHOICES

OF_A_RUN = [*CHOICES, "method", "rounds", "folds"]  # the other options are a method's own


def usual_values() -> dict[str, Any]:
    """Every option, with the value that means that it was not given."""
    usual: dict[str, Any] = dict.fromkeys(OF_A_RUN)
    for method in reversed(METHODS.values()):  # so that the first to have an option has the say
        usual.update(method.defaults)
    return {**usual, "balanced": False, "stop_early": None}


def checked_options(given: Mapping[str, Any]) -> tuple[Method, dict[str, Any]]:
    """The method, and the options but for those that are None."""
    usual = usual_values()
    for name in sorted(given.keys() - usual.keys()):
        raise InputError(f"there is no option {name!r}; there are {', '.join(sorted(usual))}")
    options = {name: x for name, x in given.items() if x is not None or name == "depth"}
    for name in ("balanced", "stop_early"):
        if options.get(name, True) not in (True, False):
            raise InputError(f"{name} is {brief(options[name])}; pass True or False")
    kind = options.get("method", "trees" if options.keys() & {"depth", "criterion"} else "stumps")
    if not isinstance(kind, str) or kind not in METHODS:
        raise InputError(f"method is {brief(kind)}; pass one of {', '.join(METHODS)}")
    method = METHODS[kind]
    taken = set(OF_A_RUN) - {"weights"} | method.defaults.keys()
    if "folds" in options:
        taken.add("seed")
    if "weights" in taken and method.model.most_classes:
        taken.add("balanced")
    for name in sorted(options.keys() - taken):
        if options[name] != usual[name]:
            flag = f"{'' if options[name] else 'no-'}early-stop" if name == "stop_early" else name
            raise InputError(f"--{flag} does not apply to --method {kind}")
        del options[name]
    return method, options
