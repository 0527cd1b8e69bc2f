// Behind `npm start`, `npm test` and the other scripts of a checkout.
import { launch } from './launcher.js';

await launch(new URL('../scripts/tasks.ts', import.meta.url));
