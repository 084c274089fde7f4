/** A script or style sheet, bundled for a browser. See scripts/browser-bundles.mjs. */
declare module "*?bundled" {
  const text: string;
  export default text;
}
