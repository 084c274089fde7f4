"""Writes what happened as the lines of JSON that `admit` reads."""

import json
import os
import re
import sys
import traceback

TREE = os.environ["GROUNDWIRE_TREE"]
RESULTS = os.path.join(os.environ["GROUNDWIRE_OUT"], "results.jsonl")
# unittest runs these as part of the test.
FIXTURE = re.compile("(async)?(setUp|tearDown)", re.IGNORECASE)
# Tests replace `open` and `json.dumps`, and results are written while they run.
_descriptor = os.open(RESULTS, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
_write, _encode = os.write, json.JSONEncoder().encode


def emit(event):
    _write(_descriptor, (_encode(event) + "\n").encode())


def is_in_tree(path):
    return (os.path.realpath(path) + os.sep).startswith(TREE + os.sep)


def describe(phase, error):
    frames = traceback.extract_tb(error.__traceback__)
    message = "".join(traceback.format_exception_only(type(error), error)).strip()
    own = [frame for frame in frames if is_in_tree(frame.filename)]
    # A line that raised something else has not got as far as its assertion, so its text says nothing.
    if isinstance(error, AssertionError) and own and "assert" in (own[-1].line or ""):
        message += "\n" + own[-1].line
    return {
        "phase": "setup" if any(FIXTURE.fullmatch(frame.name) for frame in own[:1]) else phase,
        "exception": type(error).__name__,
        "message": message,
        "frames": [{"file": frame.filename, "line": frame.lineno or 0, "function": frame.name} for frame in frames],
    }


def report_modules():
    loaded, installed = set(), set()
    roots = sorted((os.path.realpath(entry) + os.sep for entry in sys.path), key=len, reverse=True)
    for module in list(sys.modules.values()):
        # Any object can stand in sys.modules, and asking a lazy module for an attribute would load it.
        is_module = issubclass(type(module), type(sys))
        path = object.__getattribute__(module, "__dict__").get("__file__") if is_module else None
        if not isinstance(path, str):
            continue
        path = os.path.realpath(path)
        root = next((root for root in roots if path.startswith(root)), None)
        if is_in_tree(path):
            loaded.add(path)
        elif root and root != os.path.dirname(os.__file__) + os.sep:
            installed.add(path[len(root) :].split(os.sep)[0].split(".")[0])
    emit({"loaded": sorted(loaded), "installed": sorted(installed)})
