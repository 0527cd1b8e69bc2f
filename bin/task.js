// Behind `npm start`, `npm test` and the other scripts of a checkout.
import { launch } from './launcher.js';

// Stopping npm stops only the shell that it put between itself and this process.
const shell = process.ppid;
setInterval(() => process.ppid !== shell && process.kill(process.pid, 'SIGTERM'), 500).unref();

await launch(new URL('../scripts/tasks.ts', import.meta.url));
