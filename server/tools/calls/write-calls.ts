import { hash } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { allowsTool, isActive } from '../../agents/agent.ts';
import { canonicalJson, type JsonObject } from '../../common/json.ts';
import { codeOf, Problem, type ProblemData } from '../../common/problem.ts';
import { keepReviewPictures } from '../../media/review-pictures.ts';
import { planCompanions } from '../../writes/plan/companions/plan-companions.ts';
import type { Planner } from '../../writes/plan/planner.ts';
import { cancellation } from '../../writes/send/outcomes.ts';
import type { Ledger } from '../../writes/store/ledger.ts';
import { withStaged } from '../../writes/store/staging.ts';
import type { Services } from '../services.ts';
import type { ToolCall, WriteTool } from '../tool.ts';
import { dryRunAnswer, outcomeAnswer, queuedAnswer, REPEATED, whyWaiting } from './write-answers.ts';

const MAX_PLANNINGS = 100;
const STORED_ARGUMENT_CHARACTERS = 1_000_000;

export interface WriteRequest {
  tool: WriteTool;
  input: unknown;
  /** As they arrived, less the keys that are not the tool's. */
  arguments: JsonObject;
  callId?: string;
  reason?: string;
  due: AbortSignal;
  cancelled?: AbortSignal;
  /** Told of the write that the call made, or repeats. */
  onWrite(writeId: number): void;
}

type Planned = { planned: JsonObject; writeId?: number };

type Stored = { data: JsonObject } | ProblemData;

function unpack(answer: Stored): JsonObject {
  if ('data' in answer) return answer.data;
  throw Problem.from(answer);
}

function tooSlow(): Problem {
  return new Problem(
    'too_slow',
    'Nothing was written: the site was too slow to prepare this in time. Try again, with fewer records at once.',
  );
}

/** Takes a call of a write tool onto the write pipeline, exactly once however often it arrives. */
export class WriteCalls {
  readonly #services: Services;
  readonly #ledger: Ledger;
  readonly #underWay = new Map<string, Promise<unknown>>();
  readonly #lastTurns = new Map<number, Promise<unknown>>();

  constructor(services: Services) {
    this.#services = services;
    this.#ledger = services.writes.stored.ledger;
  }

  async run(request: WriteRequest, call: ToolCall): Promise<JsonObject> {
    // As parsed, so that a retry which spells an id or a list another way is still the same write.
    const argumentsHash = hash('sha256', canonicalJson([request.tool.name, request.input]));
    if (call.dryRun) return this.#planAndSubmit(request, call, argumentsHash);
    const keys = [
      `${call.agent.id} ${argumentsHash}`,
      ...(request.callId === undefined ? [] : [`${call.run.id}:${request.callId}`]),
    ];
    const twin = this.#underWay.get(keys[0] as string) as Promise<JsonObject> | undefined;
    // The same write, while its twin is still under way, is a retry: it shares that one's outcome.
    if (twin && request.callId === undefined) {
      const isOthersCancellation = (error: unknown): boolean =>
        codeOf(error) === 'cancelled' && !request.cancelled?.aborted;
      return twin.catch((error: unknown) =>
        isOthersCancellation(error) ? this.run(request, call) : Promise.reject(error),
      );
    }
    for (let busy; (busy = keys.map((key) => this.#underWay.get(key)).find(Boolean));)
      await busy.catch(() => undefined);
    const running = this.#once(request, call, argumentsHash).finally(() =>
      keys.forEach((key) => this.#underWay.delete(key)),
    );
    for (const key of keys) this.#underWay.set(key, running);
    return running;
  }

  async #once(request: WriteRequest, call: ToolCall, argumentsHash: string): Promise<JsonObject> {
    const { callId } = request;
    const entry = callId === undefined ? undefined : this.#ledger.find(call.run.id, callId, argumentsHash);
    if (entry) request.onWrite(entry.writeId);
    if (entry?.answer) return unpack(JSON.parse(entry.answer) as Stored);
    const earlier = entry?.writeId ?? this.#ledger.twin(call.run, argumentsHash);
    if (earlier === undefined) return this.#planAndSubmit(request, call, argumentsHash);
    const { writes } = this.#services;
    if (writes.stored.changesOf(earlier).every(({ id }) => writes.isUndone(id))) {
      this.#ledger.noteAnswered(earlier);
      throw new Problem(
        'write_undone',
        'Nothing was written: your identical earlier call was applied, and a person has since undone it. Ask before you make it again.',
        { approval_id: earlier },
      );
    }
    if (callId !== undefined) this.#ledger.open(call.run.id, callId, argumentsHash, earlier);
    const answer = await this.#answer(request, call, earlier, {});
    return entry || answer.note ? answer : { ...answer, ...REPEATED };
  }

  async #planAndSubmit(request: WriteRequest, call: ToolCall, argumentsHash: string): Promise<JsonObject> {
    const attempt = (): Promise<Planned | undefined> => this.#attempt(request, call, argumentsHash);
    const { planned, writeId } = (await attempt()) ?? (await this.#inTurn(call, attempt));
    return writeId === undefined ? planned : this.#answer(request, call, writeId, planned);
  }

  /** An agent's calls that overtook one another plan again one at a time, or each round would let only one through. */
  #inTurn({ agent }: ToolCall, attempt: () => Promise<Planned | undefined>): Promise<Planned> {
    const keepTrying = async (): Promise<Planned> => {
      for (let count = 0; count < MAX_PLANNINGS; count++) {
        const result = await attempt();
        if (result) return result;
      }
      throw tooSlow();
    };
    const turn = (this.#lastTurns.get(agent.id) ?? Promise.resolve()).then(keepTrying);
    this.#lastTurns.set(
      agent.id,
      turn.catch(() => undefined),
    );
    return turn;
  }

  /** Undefined where another of the agent's calls has changed what this one was planned on. */
  async #attempt(request: WriteRequest, call: ToolCall, argumentsHash: string): Promise<Planned | undefined> {
    if (call.signal.aborted) throw request.cancelled?.aborted ? cancellation() : tooSlow();
    const planner = this.#services.writes.planner(call.connection, {
      caller: call,
      dryRun: call.dryRun,
      access: call.access,
      reviewed: call.agent.mode === 'approve_writes',
    });
    const asked = await request.tool.plan(request.input, planner, call);
    const planned = { ...asked, ...(await planCompanions(this.#services.mirrors, call.connection, planner)) };
    await planner.finish();
    const plans = planner.drafts.map((draft) => draft.plan);
    if (planner.simulated) return { planned: dryRunAnswer(plans, planned) };
    if (plans.length === 0) return { planned };
    return withStaged(this.#services.writes.stored, call.connection.id, planner.drafts, () =>
      planner.isCurrent() && !call.signal.aborted
        ? { planned, writeId: this.#submit(request, call, planner, argumentsHash) }
        : undefined,
    );
  }

  #submit(
    { tool, callId, reason, arguments: given }: WriteRequest,
    { run, connection }: ToolCall,
    planner: Planner,
    argumentsHash: string,
  ): number {
    const { writes, agents, events } = this.#services;
    // Its powers may have changed while the site was being read.
    const agent = agents.get(run.agentId);
    const needsTools = [tool.name, ...planner.needsTools];
    const forbidden = needsTools.find(
      (name) => !isActive(agent) || agent.mode === 'read_only' || !allowsTool(agent, name),
    );
    if (forbidden)
      throw new Problem(
        'agent_not_allowed',
        `Nothing was written: this needs ${forbidden}, which you may not use. Ask the admin to allow it.`,
      );

    const title = planner.title ?? planner.drafts[0]?.plan.title ?? tool.name;
    const text = JSON.stringify(given);
    const write = {
      siteId: connection.id,
      agentId: agent.id,
      runId: run.id,
      tool: tool.name,
      title,
      reason,
      argumentsHash,
      needsTools,
    };
    const foldKey = planner.foldKey && hash('sha256', planner.foldKey).slice(0, 16);
    const needsPerson = planner.drafts.some(({ plan }) =>
      plan.cautions.some(({ code }) => code === 'may_hold_scripts'),
    );
    const writeId = writes.submit(
      { ...write, foldKey, arguments: text.length <= STORED_ARGUMENT_CHARACTERS ? text : undefined },
      planner,
      agent.mode === 'auto' && !needsPerson ? 'auto' : undefined,
      (id) => callId !== undefined && this.#ledger.open(run.id, callId, argumentsHash, id),
    );
    if (writes.stored.write(writeId).status === 'pending')
      events.alert({ kind: 'queued', writeId, agent: agent.name, title });
    return writeId;
  }

  /** What has left by the time of a cancellation is still waited for, since a retry of the call may share this answer. */
  async #awaitOutcome({ due, cancelled }: WriteRequest, writeId: number): Promise<void> {
    const { writes, log } = this.#services;
    const cancel = (): void => {
      try {
        writes.cancel(writeId);
      } catch (error) {
        log.fault('cancelling a write', error);
      }
    };
    const listening = cancelled && addAbortListener(cancelled, cancel);
    await writes.concluded(writeId, due).finally(() => listening?.[Symbol.dispose]());
  }

  async #answer(request: WriteRequest, call: ToolCall, writeId: number, planned: JsonObject): Promise<JsonObject> {
    const { writes } = this.#services;
    const { tool, input, callId, cancelled } = request;
    request.onWrite(writeId);
    const isAutomatic = call.agent.mode === 'auto';
    if (isAutomatic) await this.#awaitOutcome(request, writeId);
    const obstacle = isAutomatic ? writes.giveUpIfKeptBack(writeId) : undefined;

    const changes = await writes.stored.changesInTurns(writeId);
    const awaitsPerson = changes.some(
      ({ status, decision }) => status === 'pending' || (status === 'approved' && decision?.door !== 'auto'),
    );
    if (awaitsPerson) void keepReviewPictures(this.#services.media.library, call.connection, changes);
    let answer: Stored;
    try {
      answer = {
        data: awaitsPerson
          ? queuedAnswer(changes, planned)
          : outcomeAnswer(
              changes,
              planned,
              () =>
                tool.answer(
                  changes.filter(({ plan }) => !plan.isCompanion),
                  input,
                  planned,
                ),
              () => whyWaiting(changes, writes.stored.queue.awaitedWrite(writeId), writes.obstacle(call.connection.id)),
            ),
      };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      answer = error.toJSON();
    }
    const isOpen = !awaitsPerson && changes.some(({ status }) => ['approved', 'sending', 'uncertain'].includes(status));
    // One that is still under way is answered afresh each time.
    if (isOpen) return unpack(answer);
    if (!cancelled?.aborted) this.#ledger.noteAnswered(writeId);
    if (callId === undefined) return unpack(answer);
    try {
      // A write that never left may be tried again under its id.
      if (changes.every(({ result: { problem } }) => problem && [obstacle?.code, 'cancelled'].includes(problem.code)))
        this.#ledger.forget(call.run.id, callId);
      else this.#ledger.close(call.run.id, callId, JSON.stringify(answer));
    } catch (error) {
      // The outcome is stored, and a repeat is answered from it.
      this.#services.log.fault('keeping an answer', error);
    }
    return unpack(answer);
  }
}
