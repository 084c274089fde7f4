import * as v from "valibot";
import { InputError } from "../../repo/errors.ts";
import { type Finding, FindingSchema } from "../finding.ts";
import type { Store } from "./snapshots.ts";

const SuspicionSchema = v.object({
  finding: FindingSchema,
  /** The file that it was read from, which no agent may see. */
  file: v.optional(v.string()),
  /** When the user allowed each. */
  work: v.optional(v.string()),
  disclose: v.optional(v.string()),
  /** Why authorised work has not started. */
  reason: v.optional(v.string()),
});
export type Suspicion = v.InferOutput<typeof SuspicionSchema>;
export type Permission = "work" | "disclose";

const VaultSchema = v.object({ suspicions: v.array(SuspicionSchema) });
type VaultState = v.InferOutput<typeof VaultSchema>;
export const VAULT = { schema: VaultSchema, empty: { suspicions: [] } satisfies VaultState };

export const isDisclosed = ({ work, disclose }: Suspicion): boolean => work !== undefined && disclose !== undefined;

/** The findings that are or may be vulnerabilities. */
export class Vault {
  constructor(private readonly store: Store<VaultState>) {}

  get suspicions(): readonly Suspicion[] {
    return this.store.read().suspicions;
  }

  find(id: string): Suspicion | undefined {
    return this.suspicions.find(({ finding }) => finding.id === id);
  }

  /** An authorisation is for the finding as the user saw it, so a later report does not replace that. */
  keep(finding: Finding, file?: string): void {
    this.store.update(({ suspicions }) => {
      const known = suspicions.find((each) => each.finding.id === finding.id);
      if (known?.work ?? known?.disclose) return undefined;
      return { suspicions: [...suspicions.filter((each) => each !== known), { finding, file: file ?? known?.file }] };
    });
  }

  authorize(id: string, permissions: readonly Permission[]): void {
    if (!this.find(id)) throw new InputError(`no private finding is "${id}"; \`improve status --private\` lists them`);
    const granted = Object.fromEntries(permissions.map((permission) => [permission, new Date().toISOString()]));
    this.change(id, (suspicion) => ({ ...suspicion, ...granted }));
  }

  note(id: string, reason: string | undefined): void {
    this.change(id, (suspicion) => ({ ...suspicion, reason }));
  }

  revoke(id: string): void {
    this.change(id, ({ finding, file }) => ({ finding, file }));
  }

  private change(id: string, change: (suspicion: Suspicion) => Suspicion): void {
    this.store.update(({ suspicions }) => ({
      suspicions: suspicions.map((each) => (each.finding.id === id ? change(each) : each)),
    }));
  }
}
