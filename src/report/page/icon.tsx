const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5";

/** Strokes on a 16 by 16 grid. Each state has a shape of its own, so none is told by colour alone. */
const STROKES = {
  ground: "M8 1.5v6M2 7.5h12M4.25 10.75h7.5M6.5 14h3",
  loop: "M13.25 8a5.25 5.25 0 1 1-1.9-4.05M12 1.25v3.25H8.75",
  question: `${RING}M6.25 6.4a1.8 1.8 0 1 1 2.7 1.5c-.6.35-.95.6-.95 1.2M8 11.4v.01`,
  cross: "M4 4l8 8M12 4l-8 8",
  dash: "M5 8h6",
  tick: "M3 8.5l3.25 3.25L13 5",
  error: `${RING}M8 4.75v3.75M8 11.2v.01`,
  warning: "M8 2.25l6.25 11.25H1.75zM8 6.5v3M8 11.5v.01",
  note: `${RING}M8 7.5v3.75M8 4.9v.01`,
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 1 0 0-9.5M10.5 10.5L14 14",
  up: "M3.5 10L8 5.5l4.5 4.5",
  down: "M3.5 6L8 10.5L12.5 6",
  right: "M6 3.5L10.5 8L6 12.5",
};

export type IconName = keyof typeof STROKES;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={STROKES[name]} />
  </svg>
);
