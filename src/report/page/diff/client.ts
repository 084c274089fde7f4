import { start } from "../start.tsx";
import { DiffPage } from "./page.tsx";

start(DiffPage);
