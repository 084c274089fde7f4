import { type ComponentType, hydrate } from "preact";

export const ROOT_ID = "page";
export const DATA_ID = "page-data";

/** In the browser, brings to life what `pageDocument` drew. */
export function start<Data extends object>(View: ComponentType<Data>): void {
  const root = document.getElementById(ROOT_ID);
  const json = document.getElementById(DATA_ID)?.textContent;
  if (root && json) hydrate(<View {...(JSON.parse(json) as Data)} />, root);
}
