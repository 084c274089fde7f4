import * as v from "valibot";
import { ForgeError } from "./client.ts";

/* GraphQL's paged lists. */

export const PAGING = "totalCount pageInfo { hasNextPage endCursor }";
const READINGS = 3;

export const pageOf = <Node extends v.GenericSchema>(node: Node) =>
  v.object({
    totalCount: v.number(),
    pageInfo: v.object({ hasNextPage: v.boolean(), endCursor: v.nullable(v.string()) }),
    nodes: v.array(node),
  });

interface Page<Node> {
  readonly totalCount: number;
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
  readonly nodes: readonly Node[];
}

/** Reads a list until its length is its stated total. It may have changed between pages, or been cut off. */
export async function wholeList<Node>(
  what: string,
  read: (after: string | null) => Promise<Page<Node>>,
): Promise<Node[]> {
  for (let reading = 0; reading < READINGS; reading++) {
    let page = await read(null);
    const nodes = [...page.nodes];
    while (page.pageInfo.hasNextPage && page.nodes.length > 0) {
      page = await read(page.pageInfo.endCursor);
      nodes.push(...page.nodes);
    }
    if (nodes.length === page.totalCount) return nodes;
  }
  throw new ForgeError(`GitHub's list of ${what} is incomplete`);
}
