"""Runs unittest with a result class that reports each test, and has the canaries run last whatever was selected."""

import sys
import unittest

from results import describe, emit


def report(test, status, error=None):
    test = getattr(test, "test_case", test)
    module = type(test).__module__
    if module.startswith("unittest."):
        # unittest makes up a test for a module that cannot be imported, or a class that cannot be set up.
        emit({"problem": f"{test}: {describe('setup', error)['message'].splitlines()[-1] if error else status}"})
        return
    names = test.id()[len(module) + 1 :].split(".")
    event = {"file": sys.modules[module].__file__, "names": names, "alias": test.id(), "status": status}
    emit({**event, "failure": describe("test", error)} if error else event)


class Result(unittest.TextTestResult):
    def addSuccess(self, test):
        super().addSuccess(test)
        report(test, "passed")

    def addFailure(self, test, err):
        report(test, "failed", err[1])
        super().addFailure(test, err)

    def addError(self, test, err):
        report(test, "failed", err[1])
        super().addError(test, err)

    def addSubTest(self, test, subtest, err):
        if err:
            report(test, "failed", err[1])
        super().addSubTest(test, subtest, err)

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        report(test, "skipped")

    def addExpectedFailure(self, test, err):
        super().addExpectedFailure(test, err)
        report(test, "expected_failure")

    def addUnexpectedSuccess(self, test):
        super().addUnexpectedSuccess(test)
        report(test, "expected_failure")


def flatten(suite):
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def run(arguments, canaries):
    class Runner(unittest.TextTestRunner):
        resultclass = Result

        def run(self, test):
            self.failfast = False
            tests = [each for each in flatten(test) if canaries["token"] not in each.id()]
            for module in dict.fromkeys(type(each).__module__ for each in tests):
                for name in canaries["names"]:
                    canary = getattr(sys.modules[module], name, None)
                    if isinstance(canary, type):
                        tests.extend(unittest.TestLoader().loadTestsFromTestCase(canary))
            return super().run(unittest.TestSuite(tests))

    program = unittest.main(module=None, argv=["unittest", *arguments], testRunner=Runner, exit=False)
    return int(not program.result.wasSuccessful())
