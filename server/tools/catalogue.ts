import { agentTools } from './agent-tools.ts';
import { approvalStatus } from './approval-status.ts';
import { databaseTools } from './database.ts';
import { mediaTools } from './media.ts';
import { panelReadTools } from './panel-reads.ts';
import { panelWriteTools } from './panel-writes.ts';
import { textSearchTools } from './text-search.ts';
import type { Tool } from './tool.ts';

export const CORE_TOOLS: readonly Tool[] = [
  ...panelReadTools,
  ...panelWriteTools,
  ...textSearchTools,
  approvalStatus,
  ...mediaTools,
  ...databaseTools,
  ...agentTools,
];
