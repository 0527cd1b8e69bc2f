import { z } from 'zod';
import type { Claim } from '../agents/leases.ts';
import { MAX_PLAYBOOK_LENGTH } from '../agents/memory.ts';
import { asText, type JsonObject } from '../common/json.ts';
import { Problem } from '../common/problem.ts';
import type { RecordId } from '../sites/contract/panel.ts';
import { anyValue, count, listOf, panel, recordId, textOrNumber } from './inputs.ts';
import { defineTool, type ToolCall } from './tool.ts';

const RECALLED_AT_ONCE = 50;

const key = textOrNumber(z.string().min(1).max(190));
const note = anyValue
  .transform((value) => (typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value)))
  .pipe(z.string().max(5000))
  .meta({ type: 'string' });

/** Many clients send null or empty text for what they leave out, and reading a note must not replace it. */
function ifAny(schema: z.ZodType<string>): z.ZodType<string | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional()).optional();
}

function remember(name: string, value: string, { services, agent, dryRun }: ToolCall): JsonObject {
  if (!dryRun) services.memory.set(agent.id, 'work', name, value);
  return { key: name, saved: !dryRun };
}

const notifyAdmin = defineTool({
  name: 'notify_admin',
  description: 'Sends the admin a message. Three a run.',
  effect: 'note',
  input: z.strictObject({ message: z.string().trim().min(1).max(2000) }),
  async run({ message }, call) {
    const left = call.services.inbox.post(call, message, call.dryRun);
    if (call.dryRun) return { sent: false, messages_left: left };
    // The message is safe in the inbox, whatever the site's chat makes of it.
    const siteChat =
      call.agent.mode === 'read_only' || call.connection.loginRefusal
        ? undefined
        : await call.connection.callTool('notify_admin', { message }).then(
            (data) => (data === undefined ? undefined : true),
            () => false,
          );
    return { sent: true, site_chat: siteChat, messages_left: left };
  },
});

const rememberTool = defineTool({
  name: 'remember',
  description: 'Keeps a private note for later chats. An empty value clears it.',
  effect: 'note',
  input: z.strictObject({ key, value: note }),
  run: (input, call) => remember(input.key, input.value, call),
});

const recall = defineTool({
  name: 'recall',
  description: 'Reads your notes: one by key, or the latest by prefix.',
  effect: 'note',
  input: z
    .strictObject({ key: ifAny(key), prefix: z.string().max(190).optional(), value: ifAny(note) })
    .refine((input) => input.value === undefined || input.key !== undefined, 'a value needs a key')
    .refine((input) => input.key === undefined || !input.prefix, 'give either key or prefix'),
  run(input, call) {
    const { memory } = call.services;
    if (input.key !== undefined && input.value !== undefined) return remember(input.key, input.value, call);
    if (input.key !== undefined)
      return { key: input.key, value: memory.get(call.agent.id, 'work', input.key)?.value ?? null };
    const found = memory.list(call.agent.id, 'work', { prefix: input.prefix, limit: RECALLED_AT_ONCE + 1 });
    const items = found.slice(0, RECALLED_AT_ONCE).map((item) => ({ key: item.key, value: item.value }));
    return { items, has_more: found.length > RECALLED_AT_ONCE };
  },
});

const updatePlaybook = defineTool({
  name: 'update_playbook',
  description: 'Replaces your standing instructions for this site, which every new chat is given.',
  effect: 'note',
  input: z.strictObject({ playbook: z.string().max(MAX_PLAYBOOK_LENGTH) }),
  run({ playbook }, { services, agent, dryRun }) {
    if (!dryRun) services.memory.setPlaybook(agent.id, playbook);
    return { saved: !dryRun };
  },
});

/** `held` are the records that the site's own agents have. A dry run, or an agent that only reads, leaves nothing there. */
async function claimOnSite(
  call: ToolCall,
  panel: string,
  ids: RecordId[],
  minutes: number,
): Promise<{ held: RecordId[]; note?: string }> {
  // A negative id stands for a record that is still to be made.
  const existing = ids.filter((id) => !(Number(id) < 0));
  if (call.dryRun || call.agent.mode === 'read_only' || existing.length === 0) return { held: [] };
  try {
    const got = await call.connection.callTool('claim_items', { panel, ids: existing, minutes });
    return { held: Array.isArray(got) ? existing.filter((id) => !got.some((own) => asText(own) === String(id))) : [] };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return {
      held: [],
      note: `These are claimed in Paneldesk, but may not be against the site's own agents. ${error.message}`,
    };
  }
}

const claimItems = defineTool({
  name: 'claim_items',
  description:
    'Reserves records for some minutes (10 by default), so that agents working side by side do not take the same ones. Work only on those claimed.',
  effect: 'note',
  input: z.strictObject({
    panel,
    ids: listOf(z.array(recordId).min(1).max(200)),
    minutes: count(1, 120).optional(),
  }),
  async run(input, call) {
    await call.connection.panelNamed(input.panel);
    const minutes = input.minutes ?? 10;
    const claim = (ids: RecordId[], dryRun: boolean): Claim =>
      call.services.leases.claim(call, input.panel, ids, minutes, dryRun);
    const free = claim(input.ids, true).claimed;
    const { held, note } = await claimOnSite(call, input.panel, free, minutes);
    const here = claim(
      input.ids.filter((id) => !held.includes(id)),
      call.dryRun,
    );
    return {
      ...here,
      blocked: [...here.blocked, ...held.map((id) => ({ id, by: "one of the site's own agents" }))],
      note,
    };
  },
});

export const agentTools = [notifyAdmin, rememberTool, recall, updatePlaybook, claimItems];
