const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z\d\u00c0-\uffff]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 48);

/** Hands out ids made of names, so that they survive a shift of lines. */
export class Ids {
  private readonly uses = new Map<string, number>();

  forEdge(path: string, ...names: readonly string[]): string {
    return this.unique(`${path}#${names.map(slug).join("/")}`);
  }

  unique(id: string): string {
    const use = (this.uses.get(id) ?? 0) + 1;
    this.uses.set(id, use);
    return use === 1 ? id : `${id}~${use}`;
  }
}
