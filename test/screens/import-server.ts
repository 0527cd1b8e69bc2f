// Paneldesk with freshly built screens, in a process that a test can kill.
import { startDesk } from '../support/desk.ts';

const { ui, mcp } = await startDesk({ home: process.env.PANELDESK_HOME, rendererFolder: process.argv[2] });
console.log(JSON.stringify({ ui, mcp }));
