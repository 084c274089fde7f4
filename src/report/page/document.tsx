import { createHash } from "node:crypto";
import type { ComponentType } from "preact";
import { renderToString } from "preact-render-to-string";
import { jsonEscape } from "../json.ts";
import { oneLine } from "../prose.ts";
import { DATA_ID, ROOT_ID } from "./start.tsx";
import styles from "./styles/index.css?bundled";

export interface Page<Data> {
  readonly View: ComponentType<Data>;
  readonly data: Data;
  /** The bundle of a module that calls `start(View)`. */
  readonly script: string;
}

const allow = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** One file that needs no other. It is drawn here too, so it can be read where scripts do not run, as in mail. */
export function pageDocument<Data extends { title: string }>({ View, data, script }: Page<Data>): string {
  const json = JSON.stringify(data, (_, value: unknown) => (typeof value === "string" ? oneLine(value) : value));
  const policy = `default-src 'none'; script-src ${allow(script)}; style-src ${allow(styles)}; base-uri 'none'; form-action 'none'`;
  const html = renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{oneLine(data.title)}</title>
        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body>
        <div id={ROOT_ID}>
          <View {...(JSON.parse(json) as Data)} />
        </div>
        <script
          id={DATA_ID}
          type="application/json"
          dangerouslySetInnerHTML={{ __html: json.replace(/</g, jsonEscape) }}
        />
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>,
  );
  return `<!doctype html>\n${html}\n`;
}
