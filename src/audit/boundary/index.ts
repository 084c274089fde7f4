import type { Repo } from "../../repo/repo.ts";
import type { Control, ReportCheck } from "../report.ts";
import type { Sighting } from "../sightings.ts";
import { type CodeOwners, readCodeOwners } from "./codeowners.ts";
import { oracleOf } from "./oracle.ts";
import { type Profile, profileOf } from "./profile.ts";
import { scopeOf } from "./scope.ts";
import { settingsOf } from "./settings.ts";

/** Works out what a check's verdict rests on, and how much of that a change can edit. */
export class Boundary {
  readonly owners: CodeOwners | undefined;

  constructor(private readonly repo: Repo) {
    this.owners = readCodeOwners(repo);
  }

  around(sighting: Sighting, siblings: readonly Sighting[]): Pick<ReportCheck, "oracle" | "scope" | "controls"> {
    const { repo } = this;
    const { check } = sighting;
    if (check.fate.outcome !== "gates") return {};
    const profile = profileOf(repo, check);
    return {
      oracle: oracleOf(repo, sighting, profile),
      scope: scopeOf(repo, sighting, siblings, profile, settingsOf(check, profile.config)),
      controls: this.controls(sighting, profile),
    };
  }

  private controls({ check, seen }: Sighting, { configFile, overridingFile, hooks }: Profile): Control[] {
    const roles = new Map<string, Control["role"]>();
    const add = (role: Control["role"], paths: readonly (string | undefined)[]): void => {
      for (const path of paths) if (path !== undefined && !roles.has(path)) roles.set(path, role);
    };
    add("pipeline", [...seen.map(({ run }) => run.pipeline.path), check.chain[0]?.path]);
    add("configuration", [configFile, overridingFile]);
    add(
      "script",
      check.chain.map(({ path }) => path),
    );
    add("hook", hooks);
    return [...roles].map(([path, role]) => ({
      path,
      role,
      exists: this.repo.kind(path) !== undefined,
      owners: this.owners?.ownersOf(path) ?? [],
    }));
  }
}
