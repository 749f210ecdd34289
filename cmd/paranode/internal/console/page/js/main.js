import { enter } from "./api.js";
import { App } from "./app.js";

const app = new App();
// If the ticket is refused then so is the first poll, which says so.
await enter().catch(() => {});
app.refresh();
