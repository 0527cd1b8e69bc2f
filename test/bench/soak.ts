import Database from 'better-sqlite3';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededDice } from '../support/dice.ts';
import { type ServedDesk, serveDesk } from '../support/served-desk.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import type { Bench } from './bench.ts';

const panel = 'articles';
/** A kill resets memory, so the last part of the calls has none, and memory is measured there. */
const SHARE_WITH_KILLS = 0.6;
const MEMORY_SAMPLES = 8;
const WAIT_LIMIT_MS = 120_000;
const MARK = /\[\d+\]/g;

/** Repeats the call, as a client would, until it has an answer that leaves no doubt. */
async function callUntilAnswered(desk: ServedDesk, token: string, name: string, input: object) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  for (; ; await sleep(50)) {
    const reply: any = await fetch(desk.server.mcp, { method: 'POST', headers, body })
      .then((response) => response.json())
      .catch(() => undefined);
    const data = reply && JSON.parse(reply.result.content[0].text);
    if (!data || data.code === 'outcome_unknown' || data.in_progress) continue;
    assert.ok(!reply.result.isError, `${name} ${JSON.stringify(input)}: ${data.error}`);
    return data;
  }
}

async function waitWhile(isOpen: () => Promise<boolean>) {
  const end = performance.now() + WAIT_LIMIT_MS;
  for (; await isOpen(); await sleep(100)) assert.ok(performance.now() < end, 'A write is stuck.');
}

/** Approves everything, and has what is uncertain sent again, which Paneldesk does only if it finds no trace of it. */
async function review({ api }: ServedDesk) {
  const listed = async (status: 'pending' | 'uncertain') =>
    (await api.approvals.list.query({ status, limit: 1000 })).writes.map(({ id }) => id);
  const writes = await listed('pending');
  if (writes.length > 0) await api.approvals.approve.mutate({ writes, wait: false });
  const uncertain = await listed('uncertain');
  for (const write of uncertain) {
    const { changes } = await api.approvals.get.query({ write });
    await api.approvals.settle.mutate({ change: changes[0]!.id, verdict: 'send_again', wait: false });
  }
}

/** Each mark that an agent asked for is once on the site, once in the store, and once in the history. */
async function requireAgreement(desk: ServedDesk, site: TestStandIn, asked: string[], withCallIds: string[]) {
  const rows = await site.sql("SELECT id, title, body FROM CRM_articles WHERE summary = 'soak'");
  const onSite = rows.flatMap(({ id, title, body }) => (`${title}${body}`.match(MARK) ?? []).map((m) => `${m} ${id}`));
  const store = new Database(join(desk.home, 'paneldesk.db'), { readonly: true });
  const column = (sql: string) => (store.prepare(sql).pluck().all() as string[]).sort();
  assert.deepEqual(column('PRAGMA integrity_check'), ['ok']);
  assert.deepEqual(column('SELECT reason FROM writes'), asked.toSorted());
  const recorded = `SELECT reason || ' ' || (result ->> 'id') FROM writes w JOIN changes c ON write_id = w.id
    JOIN change_results ON change_id = c.id WHERE c.status = 'applied'`;
  assert.deepEqual(column(recorded), onSite.sort());
  const inLedger = 'SELECT call_id FROM ledger JOIN writes w ON w.id = write_id AND reason = call_id';
  assert.deepEqual(column(inLedger), withCallIds.toSorted());
  store.close();

  const history: (string | null)[] = [];
  let cursor: [number, number] | undefined;
  do {
    const page = await desk.api.history.list.query({ cursor, limit: 5000 });
    history.push(...page.writes.map(({ reason }) => reason));
    cursor = page.next;
  } while (cursor);
  assert.deepEqual(new Set(history), new Set(asked));
  assert.equal(history.length, asked.length);
}

/** Agents of both modes read and write the stand-in while the server is killed at random. Throws on any disagreement. */
export async function soak({ command, report }: Bench, { agents = 20, calls = 100_000, kills = 200, seed = 1 } = {}) {
  const { below, chance } = seededDice(seed);
  const [site, desk] = await Promise.all([startTestStandIn(), serveDesk(command)]);
  const [asked, withCallIds, rssMiB]: [string[], string[], number[]] = [[], [], []];
  const progress = { made: 0, killed: 0, repeated: 0, isOver: false };
  const reached = async (count: number) => {
    while (progress.made < count && !progress.isOver) await sleep(5);
  };

  async function work(index: number) {
    const mode = index % 2 ? 'auto' : 'approve_writes';
    const { token } = await desk.api.agents.add.mutate({ name: `agent ${index}`, site: 'news', mode });
    const title = `Desk ${index}`;
    const sql =
      "INSERT INTO CRM_articles (title, summary, body, category_id, tags) VALUES (?, 'soak', 'Log:', 1, '[]')";
    await site.sql(sql, [title]);
    const { id } = (await site.sql('SELECT id FROM CRM_articles WHERE title = ?', [title]))[0]!;
    const call = (name: string, input: object) => callUntilAnswered(desk, token, name, input);
    return async () => {
      while (progress.made < calls && !progress.isOver) {
        const [mark, roll] = [`[${++progress.made}]`, below(100)];
        if (roll >= 5) {
          if (roll < 15) await call('get_record', { panel, id, fields: ['title'] });
          else if (roll < 40) await call('approval_status', { ids: [1 + below(asked.length + 1)] });
          else
            await call(roll < 70 ? 'remember' : 'recall', {
              key: `note ${below(50)}`,
              ...(roll < 70 && { value: mark }),
            });
          continue;
        }
        const common = { panel, __reason: mark, __tool_call_id: chance(50) ? mark : undefined };
        asked.push(mark);
        if (common.__tool_call_id) withCallIds.push(mark);
        const answer = await (roll < 1
          ? call('save_record', { ...common, fields: { title: mark, summary: 'soak', category_id: 1 } })
          : call('edit_text', { ...common, id, field: 'body', edits: [{ find: 'Log:', replace: `Log: ${mark}` }] }));
        if (answer.repeated) progress.repeated++;
        // Queueing is quicker than sending, so an agent that never waited would only grow the queue.
        const isOpen = async () =>
          (await call('approval_status', { ids: [answer.approval_id] })).writes[0].status !== 'applied';
        if (answer.queued_for_approval && chance(25)) await waitWhile(isOpen);
      }
    };
  }

  async function killThenMeasure() {
    const last = Math.floor(calls * SHARE_WITH_KILLS);
    for (const at of Array.from({ length: kills }, () => below(last)).sort((a, b) => a - b)) {
      await reached(at);
      if (progress.isOver) return;
      await desk.kill();
      if (++progress.killed % 20 === 0) console.error(`${progress.killed} kills, ${progress.made} calls`);
    }
    for (let sample = 1; sample <= MEMORY_SAMPLES; sample++) {
      await reached(last + ((calls - last) * sample) / MEMORY_SAMPLES);
      const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', String(desk.server.pid)]);
      rssMiB.push(Math.round(Number(kibibytes) / 1024));
    }
  }

  const background: Promise<unknown>[] = [];
  try {
    await desk.api.sites.add.mutate({ file: site.tokenFile() });
    const workers = await Promise.all(Array.from({ length: agents }, (_, index) => work(index)));
    const keepReviewing = async () => {
      // A kill cuts the reviewer off too.
      for (; !progress.isOver; await sleep(50)) await review(desk).catch(() => undefined);
    };
    const killing = killThenMeasure();
    background.push(keepReviewing(), killing);
    await Promise.all([...workers.map((worker) => worker()), killing]);
    await waitWhile(async () => (await desk.api.sites.list.query())[0]!.openWrites > 0);
    await requireAgreement(desk, site, asked, withCallIds);
    report.row({
      Agents: agents,
      Calls: calls,
      Writes: asked.length,
      Kills: progress.killed,
      'Retries answered as repeats': progress.repeated,
      'Memory after the last kill, MiB': rssMiB.join(', '),
    });
  } finally {
    progress.isOver = true;
    await Promise.allSettled(background);
    await desk.close();
    await site.close();
  }
}
