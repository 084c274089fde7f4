import type { Location } from "../../../../repo/source.ts";
import { activity, type CheckKind, type Role } from "../../../trace.ts";
import { raiseIfFailed } from "../../engine/errors.ts";
import type { Run } from "../../engine/run.ts";
import type { Value } from "../../engine/values.ts";

type Meaning = readonly [names: RegExp, tool: string, what: { readonly kind: CheckKind } | { readonly role: Role }];

/** The tasks that a library defines, by the words with which a Rakefile loads it. */
const LIBRARIES: readonly (readonly [loads: RegExp, tasks: readonly Meaning[]])[] = [
  [
    /bundler\/gem_tasks|GemHelper/,
    [
      [/^(build|install(:local)?)$/, "gem", { kind: "package" }],
      [/^(release(:\w+)?|build:checksum)$/, "gem", { role: "publish" }],
    ],
  ],
  [/rake\/clean|gem_tasks|ExtensionTask/, [[/^(clean|clobber)$/, "rake", { role: "bookkeeping" }]]],
  [/standard\/rake/, [[/^standard$/, "standardrb", { kind: "lint" }]]],
  [/Hoe\.spec/, [[/^(default|test)$/, "minitest", { kind: "test" }]]],
  [
    /\.load_tasks|rails\/tasks\/engine/,
    [
      [/^(app:)?(default|test(:(?!prepare)\w+)?)$/, "rails", { kind: "test" }],
      [/^(app:)?spec(:\w+)?$/, "rspec", { kind: "test" }],
      [/^(app:)?zeitwerk:check$/, "zeitwerk", { kind: "lint" }],
      [
        /^(app:)?(environment|test:prepare|(db|assets|log|tmp|yarn|css|javascript|tailwindcss|webpacker):.+)$/,
        "rails",
        { role: "provision" },
      ],
    ],
  ],
];

export const failOnCheck = (run: Run, tool: string, kind: CheckKind, at: Location): Value =>
  raiseIfFailed(run, run.check({ tool, kind }, at, tool, "its error is not raised"), at);

function meaningsIn(text: string): Meaning[] {
  const code = text.replace(/^[ \t]*#.*/gm, "");
  return LIBRARIES.flatMap(([loads, tasks]) => (loads.test(code) ? tasks : []));
}

/** What a task does that the Rakefile gets from a library, if this is one. */
export function standardTask(run: Run, name: string): ((at: Location) => unknown) | undefined {
  const meanings = [...run.files.keys()].flatMap(({ text }) =>
    run.call.repo.remember(meaningsIn, text, () => meaningsIn(text)),
  );
  const [, tool, what] = meanings.find(([names]) => names.test(name)) ?? [];
  if (tool === undefined || !what) return undefined;
  return (at) =>
    "kind" in what ? failOnCheck(run, tool, what.kind, at) : run.attempt(activity(what.role, tool), at, "");
}
