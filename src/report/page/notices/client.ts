import { start } from "../start.tsx";
import { NoticesPage } from "./page.tsx";

start(NoticesPage);
