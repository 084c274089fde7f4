# The same fault, judged outside the sandbox at three checkpoints. docs/admit.md says how to run it.
# This compares releases, which differ in much else, and not the isolated pair of commits around the fix.
version: 1
name: openai-agents-checkpoints
family: openai-agents-durable-guardrails
material: development
level: out-of-process
baseline: ./openai_agents-0.22.0
repair: ./openai_agents-0.22.1
env: ./venv
oracle: { from: ./driver, paths: [drive.py] }
command: python drive.py
variables: { FAULT: before-commit, FAILING: plain, RECOVERING: plain, ROUND_TRIP: false, PRE_APPROVAL: false }
expect: { test: /result/resumed/durable_audit, message: 'got {"input":[],"output":[]}' }
tripwires: [unapproved-tool, repeated-work]

# The basic workflow, which every row shares.
values:
  /events/effect: 1
  /events/input-check: 1
  /events/output-check: 1
  /events/hook-start: 1
  /events/hook-end: 1
  /result/resumed/awaiting: [second]
  /result/resumed/model_calls: 1
  /result/retried/awaiting: [second]
  /result/retried/model_calls: 1
  /result/retried/session/first: [1, 1]
  /result/finished/answer: all done
  /result/finished/model_calls: 2
  /result/finished/session: &paired { first: [1, 1], second: [1, 1] }
  /result/finished/items: *paired
  /result/finished/model_input: *paired

corruptions:
  - { name: a tool's output stands twice, set: { /result/finished/session/first: [1, 2] } }
  - { name: the effect happens twice, set: { /events/effect: 2 } }
  - { name: the unapproved tool runs, set: { /events/unapproved-tool: 1 } }

rows:
  - name: no failure
    control: true
    variables: { FAULT: "" }
    values: { /result/resumed/raised: null }

  - name: plain, live state, fails before the commit
    values: &before-commit
      /result/resumed/raised: the injected error
      /result/resumed/session/first: [1, 0]
      /result/resumed/durable_audit: &once { input: [input audited], output: [output audited] }
      /result/retried/durable_audit: *once
      /result/retried/audit: *once
      /result/finished/durable_audit: *once
      /result/finished/audit: *once
    corruptions: &lost-entries
      - { name: an input audit entry is missing, remove: [/result/resumed/durable_audit/input/0] }
      - { name: an output audit entry is missing, remove: [/result/finished/audit/output/0] }

  - name: plain then streamed, JSON, checked before approval, fails after the commit
    variables: { FAULT: after-commit, RECOVERING: streamed, ROUND_TRIP: true, PRE_APPROVAL: true }
    expect: { test: /result/resumed/durable_audit, message: '"output":[]}' }
    values:
      <<: *before-commit
      /events/input-check: 2
      /result/resumed/session/first: [1, 1]
      /result/resumed/durable_audit: &twice { input: [input audited, input audited], output: [output audited] }
      /result/retried/durable_audit: *twice
      /result/retried/audit: *twice
      /result/finished/durable_audit: *twice
      /result/finished/audit: *twice
    corruptions: *lost-entries

  - name: streamed then plain, live state, fails after the commit
    variables: { FAULT: after-commit, FAILING: streamed }
    values: { <<: *before-commit, /result/resumed/session/first: [1, 1] }
    corruptions: *lost-entries

  - name: streamed, JSON, fails before the commit
    variables: { FAILING: streamed, RECOVERING: streamed, ROUND_TRIP: true }
    values: *before-commit
    corruptions: *lost-entries
