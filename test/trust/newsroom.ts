import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../server/common/problem.ts';
import { openCore } from '../../server/core.ts';
import { type Status, OUTSTANDING } from '../../server/writes/model/change.ts';
import { selectChanges } from '../../server/writes/store/change-rows.ts';
import { seededDice } from '../support/dice.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { scratchFolder } from '../support/scratch.ts';
import { stageMishaps } from './mishaps.ts';
import { Model } from './model.ts';
import type { Paper } from './papers.ts';
import { marksIn, watchSite } from './witness.ts';

const PARAGRAPHS = ['One:', 'Two:', 'Three:'];
const BODY = PARAGRAPHS.map((start) => `<p>${start} text</p>`).join('\n');
const IN_DOUBT = ['internal', 'outcome_unknown'];
const DRAIN_LIMIT_MS = 30_000;

/**
 * Agents, reviewers and a colleague at work on a few articles, through outages and every kind of mishap.
 * The seed fixes every choice, but not how requests that are under way together interleave.
 */
export async function runNewsroom(site: Paper, seed: number, rounds: number) {
  const { below, chance, pick } = seededDice(seed);
  const [model, home, proxy] = [new Model(), scratchFolder('model'), await startFaultProxy(site.url)];
  const { panel, names } = site;
  const story: string[] = [];
  let [marks, conflicts, isDown] = [0, 0, false];
  const newMark = (author: string) => `(${author}${++marks})`;
  await site.reset([1, 2, 3].map(() => [newMark('old'), newMark('old'), BODY]));
  const liveIds = async () => [...(await site.articles()).keys()];

  let core = await openCore({ home: home.path });
  const siteId = (await core.sites.add({ ...site.file, url: proxy.url })).id;
  const stored = () => selectChanges(core.store, '1');
  const having = (...statuses: Status[]) => stored().filter(({ status }) => statuses.includes(status));
  function sentAs(id?: number) {
    if (!core.store.database.open) return undefined;
    const change = having('sending').find(({ recordKey, plan }) =>
      id ? recordKey.endsWith(`#${id}`) : plan.operation.kind === 'insert',
    );
    return { id, change, reason: change ? core.writes.stored.write(change.writeId).reason : null };
  }
  const witness = watchSite(site, sentAs, (effect, { change, reason }) => model.landed(effect, change, reason));
  const mishaps = stageMishaps({ proxy, witness, model, colleagueEdits, crash: () => core.store.close() });

  const agents = (['auto', 'auto', 'approve_writes', 'approve_writes'] as const).map((mode, index) => ({
    ...core.agents.add({ name: `agent ${index}`, siteId, mode }),
    own: new Set<string>(),
    read: new Map<number, string[]>(),
    queuedIds: [] as number[],
    inDoubt: undefined as [string, object] | undefined,
  }));
  type Writer = (typeof agents)[number];

  async function call(writer: Writer, tool: string, input: object) {
    const result: any = await core.toolbox.call(writer.agent, tool, input, { address: 'test' });
    if (result.code === 'internal' && core.store.database.open) model.faults.push(result.error);
    story.push(`${writer.agent.id} ${tool} ${JSON.stringify(input)} -> ${result.code ?? JSON.stringify(result.data)}`);
    if (result.code === 'stale') conflicts++;
    if (tool !== 'get_record') writer.inDoubt = IN_DOUBT.includes(result.code) ? [tool, input] : undefined;
    return result.data;
  }

  async function agentActs(writer: Writer, ids: number[]) {
    if (writer.inDoubt) return call(writer, ...writer.inDoubt);
    const id = writer.queuedIds.length > 0 && chance(25) ? pick(writer.queuedIds.slice(-2)) : pick(ids);
    if (id > 0 && chance(30)) {
      const record = await call(writer, 'get_record', { panel, id });
      return record && writer.read.set(id, [record.fields, record.once_approved].flatMap(marksIn));
    }
    const [mark, second, start] = [newMark('a'), newMark('a'), pick(PARAGRAPHS)];
    const edit = [
      'edit_text',
      { id, field: names.body, edits: [{ find: start, replace: `${start} ${mark}` }] },
    ] as const;
    const [tool, input] =
      id === undefined || chance(ids.length < 3 ? 30 : 8)
        ? ['save_record', { fields: { title: mark, [names.summary]: second, [names.body]: BODY, ...site.required } }]
        : chance(ids.length > 3 ? 20 : 3)
          ? ['delete_record', { id }]
          : pick([
              edit,
              edit,
              ['save_record', { id, fields: { [pick([names.title, names.summary])]: mark } }] as const,
              ['set_field', { id, field: 'title', value: mark }] as const,
            ]);
    writer.own.add(mark).add(second);
    model.requests.set(mark, { isAuto: writer.agent.mode === 'auto', own: writer.own, known: writer.read.get(id) });
    const sent = { panel, ...input, __reason: mark, __tool_call_id: chance(40) ? mark : undefined };
    const [answer] = await Promise.all([call(writer, tool, sent), chance(15) && call(writer, tool, sent)]);
    if (answer?.id < 0) writer.queuedIds.push(answer.id);
  }

  const decisions = {
    approve: () => {
      const shown = having('pending').filter(({ plan }) => !plan.unread && chance(70));
      core.writes.review.approve({ changes: shown }, 'app');
      for (const { id, plan } of shown) model.approved(id, plan);
    },
    reject() {
      for (const change of having('pending', 'approved', 'stale').filter(() => chance(12))) {
        core.writes.review.reject({ changes: [change] }, 'app', 'No');
        model.decisions.set(change.id, { verdict: 'rejected' });
      }
    },
    takeBack() {
      for (const change of having('approved').filter(({ decision }) => decision?.door !== 'auto' && chance(50))) {
        core.writes.review.takeBack({ changes: [change] });
        model.decisions.delete(change.id);
      }
    },
    async correct() {
      const change = pick(having('pending').filter(({ plan }) => 'title' in plan.after));
      if (!change) return;
      const fields = { title: newMark('corrected') };
      await core.writes.review.correct(change.id, change.fingerprint, { fields }, 'app');
      model.approved(change.id, { ...change.plan, after: { ...change.plan.after, ...fields } });
    },
    async applyOnTop() {
      const change = pick(having('stale').filter(({ decision }) => decision?.door !== 'auto'));
      if (!change) return;
      const { plan, fingerprint } = await core.writes.review.previewOnPresent(change.id);
      // An undo may be applied within the trash, where the witness does not look.
      if (plan.inTrash && !change.plan.inTrash) return;
      await core.writes.review.applyOnPresent(change.id, fingerprint, 'app');
      model.approved(change.id, plan, true);
    },
    async undo() {
      const change = pick(having('applied').slice(-6));
      if (!change) return;
      const { runId } = core.writes.stored.write(change.writeId);
      const { writeId } = await core.writes.undo(
        runId && chance(15) ? { runs: [runId] } : { changes: [change] },
        'app',
      );
      for (const undoing of core.writes.stored.changesOf(writeId)) model.undoing(undoing);
    },
  };

  /** The person looks at the site, and tells the truth, which takes knowing that the host is done. */
  async function settleOne() {
    const change = pick(
      having('uncertain').filter(({ id }) => !mishaps.atHost().some((sent) => sent.change?.id === id)),
    );
    if (!change) return;
    const [title] = model.landings.get(change.id)?.gained.filter((mark) => mark === change.plan.after.title) ?? [];
    const [id] = [...(await site.articles())].find(([, article]) => article.title === title) ?? [];
    const verdict = model.landings.has(change.id) ? 'applied' : pick(['send_again', 'not_applied'] as const);
    await core.writes.settle({ change: change.id, verdict, named: id ? { id } : undefined }, 'app');
    if (core.writes.stored.statusOf(change.id) === 'rejected') model.decisions.set(change.id, { verdict: 'rejected' });
  }

  async function reviewerActs(act: () => unknown) {
    try {
      await act();
    } catch (error) {
      if (!(error instanceof Problem) && core.store.database.open) throw error;
    }
  }

  /** Not between a check and its write, unless that is about to be turned back: neither CMS can close that gap. */
  async function colleagueEdits(chosen?: number, isTurnedBack = false) {
    const [id, part, start] = [
      chosen ?? pick(await liveIds()),
      pick(['title', 'summary', 'body'] as const),
      pick(PARAGRAPHS),
    ];
    if (!id || !core.store.database.open || mishaps.atHost().some((sent) => sent.id === id)) return;
    if (isTurnedBack || having('sending').length === 0)
      await site.colleagueWrites(id, part, newMark('colleague'), part === 'body' ? start : undefined);
  }

  const unmet = () => mishaps.names.filter((name) => !mishaps.happened.has(name));
  /** Mostly one that has yet to happen. */
  const nextMishap = () => (chance(70) && pick(unmet())) || pick(mishaps.names);

  async function comeToRest(restarts = false) {
    await reviewerActs(() => core.writes.waitForSending(having(...OUTSTANDING).map((change) => change.writeId)));
    mishaps.arm();
    if (!restarts && core.store.database.open) return;
    await core.close();
    await witness.idle();
    core = await openCore({ home: home.path });
  }

  try {
    // A mishap misses a round in which nothing is sent, so those that are left get extra rounds.
    for (let round = 0; round < rounds * (unmet().length > 0 ? 2 : 1) && model.faults.length === 0; round++) {
      if (chance(isDown ? 40 : 8)) {
        isDown = !isDown;
        await (isDown ? proxy.stop() : proxy.start());
      }
      const ids = await liveIds();
      if (round >= rounds) mishaps.arm(pick(unmet()));
      else if (chance(45)) mishaps.arm(nextMishap(), chance(25) ? below(6) : undefined);
      else mishaps.arm();
      const acts = [decisions.approve, decisions.approve, ...Object.values(decisions), settleOne];
      await Promise.all([
        ...agents.filter(() => chance(55)).map((writer) => agentActs(writer, ids)),
        ...[below(3), below(25)].map((delay) => sleep(delay).then(() => reviewerActs(pick(acts)))),
      ]);
      await comeToRest(chance(5));
      if (chance(45) && (isDown || core.writes.stored.queue.ready(siteId).length === 0)) await colleagueEdits();
      if (!isDown && chance(30)) await mishaps.land();
      model.compare(stored());
      if (having('stale').length > 0) conflicts++;
    }

    if (isDown) await proxy.start();
    await mishaps.land();
    for (const end = performance.now() + DRAIN_LIMIT_MS; model.faults.length === 0; await sleep(10)) {
      const open = having(...OUTSTANDING);
      if (open.length === 0) break;
      if (performance.now() > end)
        model.faults.push(...open.map(({ id, status }) => `stuck: change ${id} is ${status}`));
      for (const act of [decisions.approve, settleOne]) await reviewerActs(act);
      await comeToRest();
    }
    model.compare(stored());
    const changes = core.store
      .all<object>(
        `SELECT c.id, w.agent_id, tool, reason, record_key, c.status, door, undoes, answered, result ->> '$.problem.code'
         FROM changes c JOIN writes w ON w.id = write_id JOIN change_results ON change_id = c.id ORDER BY c.id`,
      )
      .map((row) => Object.values(row).join(' '));
    return {
      story: [...story, ...changes],
      faults: model.faults,
      landed: model.landings.size,
      conflicts,
      happened: mishaps.happened,
    };
  } finally {
    mishaps.end();
    await core.close();
    await proxy.stop();
    home.remove();
  }
}
