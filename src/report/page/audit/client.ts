import { start } from "../start.tsx";
import { AuditPage } from "./page.tsx";

start(AuditPage);
