import { start } from "../start.tsx";
import { FleetPage } from "./page.tsx";

start(FleetPage);
