import { readFile } from 'node:fs/promises';
import { INVALID_PARAMS, ProtocolError, type ReadResourceResult } from '@modelcontextprotocol/server';
import { type Agent, allowsTool } from '../../agents/agent.ts';
import { cardFile } from '../../common/layout.ts';
import type { Core } from '../../core.ts';
import type { Status, Write } from '../../writes/model/change.ts';
import { writesById } from '../../writes/store/history/write-summaries.ts';
import { type UndoState, undoStateOfWrite, undoStatesIn } from '../../writes/undo/undo-state.ts';
import { reviewUrl } from '../review-url.ts';

export const CARD_URI = 'ui://paneldesk/card';

const WRITE_URI = /^paneldesk:\/\/writes\/(\d{1,15})(\/diff)?$/;
const CHANGES_SHOWN = 3;

export interface CardStatus {
  title: string;
  site: string;
  language: string;
  status: Status;
  undo?: UndoState;
  size: number;
  applied: number;
  /** The site stored something other than what was asked. */
  differs: boolean;
  /** A public page does not show it. */
  isUnseen: boolean;
  /** The reviewer's. */
  reason?: string;
  /** Differs once the diff does. */
  revision: string;
  reviewUrl: string;
}

function statusOf(core: Core, write: Write, port: number): CardStatus {
  const { stored } = core.writes;
  const changes = stored.changesOf(write.id, 0, CHANGES_SHOWN);
  const [summary] = writesById(core.store, [write.id]);
  const { site, counts, notAsAsked } = summary!;
  const applied = counts.applied ?? 0;
  return {
    title: write.title,
    site,
    language: core.settings.get().language,
    status: write.status,
    undo: undoStateOfWrite([...undoStatesIn(core.store, write.id).values()], applied),
    size: write.size,
    applied,
    differs: notAsAsked,
    isUnseen: core.pages.sightings
      .ofWrite(write.id)
      .values()
      .some(({ cause }) => cause),
    reason: changes[0]?.decision?.reason,
    revision: changes.map(({ fingerprint }) => fingerprint).join(),
    reviewUrl: reviewUrl(port, write.id),
  };
}

/** The card's page, and what it shows of one of the agent's own writes. Resources, so that following one fills no call log. */
export async function readCardResource(
  core: Core,
  agent: Agent,
  port: number,
  uri: string,
): Promise<ReadResourceResult> {
  if (uri === CARD_URI) {
    const text = await readFile(cardFile, 'utf8');
    return {
      contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text, _meta: { ui: { prefersBorder: false } } }],
    };
  }
  const [, id, diff] = WRITE_URI.exec(uri) ?? [];
  const { stored } = core.writes;
  const mayAsk = id && allowsTool(agent, 'approval_status');
  const [write] = mayAsk ? stored.writesOfAgent(agent.id, { ids: [Number(id)], limit: 1 }) : [];
  if (!write) throw new ProtocolError(INVALID_PARAMS, 'There is no such resource for this agent.');
  const content = diff
    ? (await import('./diff.ts')).diffOf(stored.changesOf(write.id, 0, CHANGES_SHOWN).map(({ plan }) => plan))
    : statusOf(core, write, port);
  return { contents: [{ uri, mimeType: 'application/json', text: JSON.stringify(content) }] };
}
