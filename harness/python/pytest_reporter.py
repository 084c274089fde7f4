"""A pytest plugin that reports each result, and has the canaries run last whatever was selected."""

import pytest
from results import describe, emit


def tests_in(canary, name, module, session):
    if not isinstance(canary, type):
        return [pytest.Function.from_parent(module, name=name, callobj=canary)]
    made = module.ihook.pytest_pycollect_makeitem(collector=module, name=name, obj=canary)
    # Some plugins, such as pytest-asyncio, turn the node into a list.
    return [item for node in (made if isinstance(made, list) else [made]) for item in session.genitems(node)]


class Reporter:
    def __init__(self, canaries):
        self.canaries = canaries

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config):
        # Workers would report from other processes, and a stop at the first failure would leave out the canaries.
        vars(config.option).update(numprocesses=0, dist="no", tx=[], maxfail=0, stepwise=False, reruns=0)
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, session, items):
        yield
        items[:] = [item for item in items if self.canaries["token"] not in item.nodeid]
        for module in dict.fromkeys(filter(None, (item.getparent(pytest.Module) for item in items))):
            for name in self.canaries["names"]:
                canary = getattr(module.obj, name, None) if type(module) is pytest.Module else None
                for item in tests_in(canary, name, module, session) if canary else []:
                    # The module's fixtures may want parameters that only its own tests have.
                    item.fixturenames = []
                    items.append(item)

    def pytest_collectreport(self, report):
        if report.failed:
            emit(
                {
                    "problem": f"{report.nodeid} could not be imported: {report.longreprtext.splitlines()[-1].lstrip('E ')}"
                }
            )

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        report = (yield).get_result()
        if report.passed and call.when != "call":
            return
        file = getattr(item, "path", None) or item.fspath
        event = {"file": str(file), "names": item.nodeid.split("::")[1:], "status": report.outcome}
        if hasattr(report, "wasxfail"):
            event["status"] = "expected_failure"
        elif call.excinfo and not report.skipped:
            event.update(
                status="failed", failure=describe("test" if call.when == "call" else "setup", call.excinfo.value)
            )
        emit(event)
