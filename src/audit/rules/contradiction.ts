import { code } from "../wording.ts";
import { falseGreen, type Finder, type Raised } from "./rule.ts";

export const DRILL_CONTRADICTS = falseGreen(
  "drill-contradicts",
  "error",
  "A drill ended otherwise than the audit says",
  "Read the drill's patch and log with `groundwire drill --all`, and widen the check or mend its wiring.",
);

const NO_FAULT = "The check works. Waive the finding that says that it is lost.";

export const findContradictions: Finder = ({ steps }) =>
  steps.flatMap(({ edge }) =>
    edge.checks.flatMap(({ tool, command, outcome, chain, drill }): Raised | [] => {
      if (drill?.verdict !== "contradicted") return [];
      const finding = { rule: DRILL_CONTRADICTS, edge, at: chain.at(-1) ?? edge.location, chain, key: command };
      return outcome === "gates"
        ? { ...finding, message: `${code(tool)} is traced as a gate, and missed a defect: ${drill.reason}` }
        : {
            ...finding,
            severity: "note",
            remedy: NO_FAULT,
            message: `${code(tool)} is traced as unable to fail, and caught a defect: ${drill.reason}`,
          };
    }),
  );
