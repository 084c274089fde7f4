import { pageDocument } from "../document.tsx";
// oxlint-disable-next-line import/default -- the build supplies it
import script from "./client.ts?bundled";
import { type NoticesData, NoticesPage } from "./page.tsx";

/** A page of notices alone, for a command that has no whole report. */
export const writeHtml = (data: NoticesData): string => pageDocument({ View: NoticesPage, data, script });
