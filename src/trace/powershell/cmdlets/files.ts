import type { Location } from "../../../repo/source.ts";
import { mapChecks } from "../../trace.ts";
import { derivedFrom } from "../../value.ts";
import { resolvePath } from "../../workspace.ts";
import { popFolder } from "../../windows/process.ts";
import type { Run } from "../../windows/run.ts";
import { throwing } from "../errors.ts";
import type { Bound } from "../parameters.ts";
import { splitLines } from "../programs.ts";
import { joinPath, leafOf, parentOf } from "../properties.ts";
import { define, emit, lookUp, type State } from "../state.ts";
import { collected, itemsOf, linesOf, textOf, truthOf, unknownFrom, type Value } from "../values.ts";
import { environmentName } from "../variables.ts";
import { type Cmdlet, cmdlet, type Cmdlets } from "./cmdlet.ts";

const PATH = "path|literalpath|filepath";

const pathOf = (given: Bound, input?: readonly Value[]): string => given.text("path") || textOf(input ?? null);

const writing = (alwaysAppends: boolean, passesOn = false): Cmdlet =>
  cmdlet(`${PATH} value|inputobject -append -force -nonewline`, (run, state, given, { input, at }) => {
    const items = input ?? itemsOf(given.get("value"));
    const written = run.write(
      state,
      given.text("path"),
      linesOf(items),
      alwaysAppends || given.isOn("append") === true,
      at,
    );
    return [passesOn ? emit(define(written, given.text("variable"), collected(items)), items) : written];
  });

const testPath = cmdlet(PATH, (run, state, given, { input, at }) => {
  const path = pathOf(given, input);
  const outside = environmentName(path);
  if (outside !== undefined) return [emit(state, truthOf(run.variable(state, outside) ?? ""))];
  if (/^(?:variable|function):/i.test(path))
    return [emit(state, lookUp(state, path.replace(/:[\\/]/, ":")) !== undefined)];
  const type = given.text("pathtype").toLowerCase();
  return [emit(state, run.exists(state, path, type === "leaf" ? "-f" : type === "container" ? "-d" : "-e", at))];
});

/** The origin of the files that a listing finds: the repository's only if it holds some that match. */
function originOfListing(run: Run, state: State, given: Bound, at: Location): string {
  const call = run.callIn(state, [], at);
  const [path = "."] = itemsOf(given.get("path")).map(textOf);
  const [filter] = itemsOf(given.get("filter") ?? given.get("include")).map(textOf);
  const pattern = joinPath([path, filter && given.isOn("recurse") === true ? "**" : null, filter ?? null]);
  const inRepo = call.repoPath(pattern);
  const isCommitted = inRepo === undefined || !/[*?]/.test(inRepo) || call.repo.glob(inRepo).length > 0;
  return derivedFrom(run.read(state, isCommitted ? pattern : pattern.replace(/[*?]/g, "_")));
}

const list = cmdlet(`${PATH} filter -recurse -force -file -directory -name`, (run, state, given, { at }) => [
  emit(state, originOfListing(run, state, given, at)),
]);

const resolve = cmdlet(`${PATH} -force -relative`, (run, state, given, { input, at }) => {
  const path = pathOf(given, input);
  const isPlain = !/[*?]/.test(path) && environmentName(path) === undefined;
  return [emit(state, isPlain ? resolvePath(state.cwd, path) : originOfListing(run, state, given, at))];
});

const selectString = cmdlet(
  `pattern ${PATH} -quiet -simplematch -casesensitive -notmatch -allmatches`,
  (run, state, given, { input }) => {
    const searched = input ?? itemsOf(given.get("path")).map((path) => run.read(state, textOf(path)));
    return [input?.length === 0 ? state : emit(state, { origins: unknownFrom(searched) })];
  },
);

/** Hands the work to the Unix utility that does the same, which keeps track of where files come from. */
const actingAs = (program: string, signature: string, ...parameters: readonly string[]): Cmdlet =>
  cmdlet(`${signature} -force -recurse`, (run, state, given, { at }) => {
    const words = parameters.flatMap((name) => itemsOf(given.get(name)).map(textOf));
    run.launch(state, run.trace(state, [program, ...words], at), at);
    return [state];
  });

const newItem = cmdlet(`${PATH} -force`, (run, state, given, { at }) => {
  const path = joinPath([given.get("path"), given.get("name")]);
  const isFile = /^f/i.test(given.text("itemtype") || given.text("type"));
  if (!isFile) run.trace(state, ["mkdir", path], at);
  return [emit(isFile ? run.write(state, path, given.text("value"), false, at) : state, resolvePath(state.cwd, path))];
});

/** As `curl --fail`, but an error response throws. */
const request = cmdlet(
  "uri -usebasicparsing -skiphttperrorcheck -skipcertificatecheck",
  (run, state, given, { at, name }) => {
    const argv = [
      "curl",
      given.text("uri"),
      ...(given.isOn("skiphttperrorcheck") === true ? [] : ["--fail"]),
      ...(given.get("outfile") === null ? [] : ["--output", given.text("outfile")]),
      ...(given.get("body") === null ? [] : ["--data", given.text("body")]),
    ];
    const trace = mapChecks(run.trace(state, argv, at), (check) => ({ ...check, tool: name }));
    return run
      .launch(state, trace, at)
      .flatMap(({ world, faulted, stdout }) => (faulted ? throwing(run, world, at) : [emit(world, stdout)]));
  },
);

export const fileCmdlets: Cmdlets = {
  "set-location": cmdlet(`${PATH} -passthru`, (_run, state, given) => [
    { ...state, cwd: resolvePath(state.cwd, given.text("path")) },
  ]),
  "push-location": cmdlet(`${PATH} -passthru`, (_run, state, given) => [
    { ...state, cwd: resolvePath(state.cwd, given.text("path")), folders: [...state.folders, state.cwd] },
  ]),
  "pop-location": (_run, state) => [popFolder(state)],
  "get-location": (_run, state) => [emit(state, state.cwd)],
  "join-path": cmdlet("path childpath additionalchildpath... -resolve", (_run, state, given, { input }) => [
    emit(state, joinPath([input ?? null, given.get("path"), given.get("childpath"), given.get("additionalchildpath")])),
  ]),
  "split-path": cmdlet(
    `${PATH} -parent -leaf -leafbase -extension -qualifier -resolve`,
    (_run, state, given, { input }) => {
      const path = pathOf(given, input);
      if (["leafbase", "extension", "qualifier"].some((name) => given.named.has(name)))
        return [emit(state, unknownFrom(path))];
      return [emit(state, given.named.has("leaf") ? leafOf(path) : parentOf(path))];
    },
  ),
  "test-path": testPath,
  "resolve-path": resolve,
  "convert-path": resolve,
  "get-item": resolve,
  "get-childitem": list,
  "get-content": cmdlet(`${PATH} -raw -force`, (run, state, given, { input }) => [
    emit(state, splitLines(run.read(state, pathOf(given, input)))),
  ]),
  "get-filehash": cmdlet(`${PATH} algorithm`, (run, state, given, { input }) => [
    emit(state, derivedFrom(run.read(state, pathOf(given, input)))),
  ]),
  "select-string": selectString,
  "set-content": writing(false),
  "out-file": writing(false),
  "add-content": writing(true),
  "tee-object": writing(false, true),
  "set-item": cmdlet(`${PATH} value -force`, (run, state, given) => {
    const outside = environmentName(given.text("path"));
    return [outside === undefined ? state : run.setVariable(state, outside, given.text("value"))];
  }),
  "new-item": newItem,
  "copy-item": actingAs("cp", `${PATH} destination`, "path", "destination"),
  "move-item": actingAs("mv", `${PATH} destination`, "path", "destination"),
  "expand-archive": actingAs("unzip", PATH, "path"),
  "invoke-webrequest": request,
  "invoke-restmethod": request,
};
