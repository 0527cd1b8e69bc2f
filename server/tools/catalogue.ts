import { agentTools } from './agent-tools.ts';
import { abilityTools } from './abilities.ts';
import { approvalStatus } from './approval-status.ts';
import { auditSite } from './audit-site.ts';
import { databaseTools } from './database.ts';
import { findText } from './text/find-text.ts';
import { readMore } from './long-results/read-more.ts';
import { mediaTools } from './media/media.ts';
import { panelReadTools } from './records/panel-reads.ts';
import { panelWriteTools } from './records/panel-writes.ts';
import { replaceText } from './text/replace-text.ts';
import type { Tool } from './tool.ts';

export const CORE_TOOLS: readonly Tool[] = [
  ...panelReadTools,
  ...panelWriteTools,
  findText,
  replaceText,
  auditSite,
  approvalStatus,
  ...mediaTools,
  ...databaseTools,
  ...abilityTools,
  ...agentTools,
  readMore,
];
