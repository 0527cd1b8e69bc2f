import { agentTools } from './agent-tools.ts';
import { abilityTools } from './abilities.ts';
import { approvalStatus } from './approval-status.ts';
import { auditSite } from './audit-site.ts';
import { databaseTools } from './database.ts';
import { findText } from './find-text.ts';
import { readMore } from './long-results/read-more.ts';
import { mediaTools } from './media.ts';
import { panelReadTools } from './panel-reads.ts';
import { panelWriteTools } from './panel-writes.ts';
import { replaceText } from './replace-text.ts';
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
