# The project's own regression test, over the published sources of two releases. docs/admit.md says how to run it.
# This compares releases, which differ in much else, and not the isolated pair of commits around the fix.
version: 1
name: openai-agents-regression
family: openai-agents-durable-guardrails
material: development
baseline: ./openai_agents-0.22.0
repair: ./openai_agents-0.22.1
env: ./venv
oracle:
  from: ./openai_agents-0.22.1
  paths: [tests/test_runner_guardrail_resume.py]
command: pytest tests/test_runner_guardrail_resume.py
tests: [test_resumed_session_failure_publishes_durable_tool_guardrails]
controls: [test_runner_resume_preserves_guardrail_results]
expect:
  message: assert [] == ['input-checked']
  # The assertion stands in a helper with six callers. This is the call that follows the injected failure.
  stack: ["test_runner_guardrail_resume.py:251", _assert_guardrail_results]
