export { testProbes } from "./examples.ts";
export { loadProbes } from "./load.ts";
export { draftProbes, writeProbes } from "./mint.ts";
export { REPOSITORY_PROBES } from "./places.ts";
export { renderList, renderMinting, renderResults, renderReview } from "./render.ts";
export { reviewProbes } from "./review.ts";
