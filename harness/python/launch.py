"""Starts a test runner or a driver before any of the candidate's code can be imported.

Usage: launch.py pytest|unittest|script ARGUMENT...
"""

import importlib.machinery
import json
import os
import runpy
import sys

import results

with open(os.environ["GROUNDWIRE_PLAN"], encoding="utf-8") as file:
    PLAN = json.load(file)


class NewcomersLast:
    """A module that the candidate added never takes the place of one from the environment."""

    added = frozenset(PLAN["added"])

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        finder = importlib.machinery.PathFinder
        found = finder.find_spec(name) if path is None else None
        if found is None or found.origin not in cls.added:
            return None
        return finder.find_spec(name, [entry for entry in sys.path if not results.is_in_tree(entry)])


def admit_candidate():
    """Puts the tree before the environment, so that an installed copy cannot stand in for it."""
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), NewcomersLast)
    sys.path[:1] = PLAN["roots"]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*PLAN["roots"], os.environ.get("PYTHONPATH")]))


def main(mode, arguments):
    if mode == "pytest":
        import pytest
        from pytest_reporter import Reporter

        admit_candidate()
        return pytest.main(arguments, plugins=[Reporter(PLAN["canaries"])])
    if mode == "unittest":
        import unittest_reporter

        admit_candidate()
        return unittest_reporter.run(arguments, PLAN["canaries"])
    admit_candidate()
    sys.argv = arguments
    sys.path.insert(0, os.path.dirname(os.path.abspath(arguments[0])))
    runpy.run_path(os.path.abspath(arguments[0]), run_name="__main__")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1], sys.argv[2:]))
    finally:
        results.report_modules()
