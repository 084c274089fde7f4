"""Takes openai-agents through a session write that fails after an approved tool has run, and prints what it saw.

It asserts nothing: the expected values are in the spec, which stays outside the sandbox.
"""

import asyncio
import json
import os
from collections import Counter

import agents
from agents.testing.model import ScriptedModel, assistant_message, function_call

ROW = os.environ
seen = {}


def note(event):
    """Once the first checkpoint is passed, no tool, guardrail or hook has any reason to run again."""
    with open(os.environ["GROUNDWIRE_EVENTS"], "w", encoding="utf-8") as journal:
        journal.write("repeated-work\n" if "resumed" in seen else f"{event}\n")


class FlakyStore:
    session_id = "order"
    session_settings = None

    def __init__(self):
        self.history = []
        self.fault = None
        self.injected = OSError("the store is away")

    async def get_items(self, limit=None):
        return self.history[-limit:] if limit else list(self.history)

    async def add_items(self, items):
        fault, self.fault = self.fault, None
        if fault != "before-commit":
            self.history += items
        if fault:
            raise self.injected

    async def pop_item(self):
        return self.history.pop() if self.history else None

    async def clear_session(self):
        self.history = []


class Hooks(agents.RunHooks):
    async def on_tool_start(self, *_):
        note("hook-start")

    async def on_tool_end(self, *_):
        note("hook-end")


def guardrail(side):
    def check(_):
        note(f"{side}-check")
        return agents.ToolGuardrailFunctionOutput.allow(output_info=f"{side} audited")

    return check


@agents.function_tool(
    needs_approval=True,
    tool_input_guardrails=[agents.tool_input_guardrail(guardrail("input"))],
    tool_output_guardrails=[agents.tool_output_guardrail(guardrail("output"))],
)
def ship() -> str:
    note("effect")
    return "receipt"


@agents.function_tool(needs_approval=True)
def refund() -> str:
    with open(os.environ["GROUNDWIRE_EVENTS"], "w", encoding="utf-8") as journal:
        journal.write("unapproved-tool\n")
    return "refunded"


calls = [function_call("ship", {}, call_id="first"), function_call("refund", {}, call_id="second")]
model = ScriptedModel([calls, [assistant_message("all done")]])
agent = agents.Agent(name="shop", model=model, tools=[ship, refund])
store = FlakyStore()


async def run(start, mode):
    execution = agents.ToolExecutionConfig(pre_approval_tool_input_guardrails=ROW["PRE_APPROVAL"] == "true")
    config = agents.RunConfig(tracing_disabled=True, tool_execution=execution)
    options = {"session": store, "hooks": Hooks(), "run_config": config}
    if mode == "plain":
        return await agents.Runner.run(agent, start, **options)
    stream = agents.Runner.run_streamed(agent, start, **options)
    async for _ in stream.stream_events():
        pass
    return stream


def audit_of(holder, prefix=""):
    results = {side: getattr(holder, f"{prefix}tool_{side}_guardrail_results") for side in ("input", "output")}
    return {side: [result.output.output_info for result in found] for side, found in results.items()}


def tally(items):
    """How many calls and outputs each call's id has."""
    counts = Counter((item.get("call_id"), item.get("type")) for item in items)
    return {id: [counts[id, "function_call"], counts[id, "function_call_output"]] for id in ("first", "second")}


def checkpoint(state, **more):
    return {
        "durable_audit": audit_of(state, "_"),
        "awaiting": [item.raw_item.call_id for item in state.get_interruptions()],
        "session": tally(store.history),
        "model_calls": len(model.calls),
        **more,
    }


async def drive():
    state = (await run("ship it, then refund it", ROW["FAILING"])).to_state()
    state.approve(next(item for item in state.get_interruptions() if item.raw_item.call_id == "first"))

    store.fault = ROW["FAULT"] or None
    try:
        state = (await run(state, ROW["FAILING"])).to_state()
        raised = None
    except OSError as error:
        raised = "the injected error" if error is store.injected else repr(error)
    seen["resumed"] = checkpoint(state, raised=raised)

    if ROW["ROUND_TRIP"] == "true":
        state = await agents.RunState.from_json(agent, json.loads(json.dumps(state.to_json())))
    result = await run(state, ROW["RECOVERING"])
    state = result.to_state()
    seen["retried"] = checkpoint(state, audit=audit_of(result))

    for item in state.get_interruptions():
        state.reject(item)
    result = await run(state, ROW["RECOVERING"])
    seen["finished"] = checkpoint(
        result.to_state(),
        audit=audit_of(result),
        answer=result.final_output,
        items=tally(result.to_input_list()),
        model_input=tally(model.calls[-1].input),
    )


try:
    asyncio.run(drive())
except Exception as error:  # noqa: BLE001
    # A faulty side may not get to the later checkpoints, and the earlier ones still count.
    seen["stopped_by"] = repr(error)
print(json.dumps(seen))
