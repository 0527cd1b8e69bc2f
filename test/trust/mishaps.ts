import { vi } from 'vitest';
import { type Fault, faults, type FaultProxy } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import type { Model } from './model.ts';
import type { Sent, watchSite } from './witness.ts';

const BAN_MS = 300;
const SLEEP_MS = 15_000;
const FATAL = { status: 500, headers: {}, body: '<b>Fatal error</b>: Allowed memory size exhausted\n' };

interface Stage {
  proxy: FaultProxy;
  witness: ReturnType<typeof watchSite>;
  model: Model;
  crash(): void;
  /** Saves the given record, or any, unless a write is on its way to it. */
  colleagueEdits(id?: number, isBack?: boolean): Promise<void>;
}

/** What goes wrong between Paneldesk and its site, one thing a round. */
export function stageMishaps(stage: Stage) {
  const { proxy, witness, model } = stage;
  const [happened, atHost] = [new Set<string>(), [] as { sent: Sent[]; run(): Promise<unknown> }[]];
  let [bannedUntil, slept, asleep] = [0, 0, Promise.resolve()];
  const realNow = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + slept);

  const crashBefore: Fault = () => (stage.crash(), 'cut');
  const ofAnyRequest: Record<string, Fault> = {
    cutBefore: faults.cutBefore(),
    cutAfter: faults.cutAfter(),
    resetMidReply: faults.resetMidReply(),
    crashBefore,
    crashAfter: (seen, forward) => forward().then(() => crashBefore(seen, forward)),
    ban: (seen, forward) => ((bannedUntil = performance.now() + BAN_MS), faults.firewall()(seen, forward)),
    // The answer is on its way when the lid closes, and no answer is taken in until it opens.
    async pause(_seen, forward) {
      const answer = await forward();
      slept += SLEEP_MS;
      asleep = stage.colleagueEdits().then(() => void (slept += SLEEP_MS));
      return answer;
    },
  };
  const ofWrites: Record<string, Fault> = {
    lateLanding: (seen, forward) => (
      atHost.push({ sent: witness.cargoOf(seen), run: forward }),
      faults.page(504, 'Timeout')(seen, forward)
    ),
    errorAfterSave: (_seen, forward) => forward().then(() => FATAL),
    errorBeforeSave(seen) {
      for (const { change } of witness.cargoOf(seen)) model.mayFail.add(change!.id);
      return FATAL;
    },
    async retry(seen, forward) {
      const { id } = witness.cargoOf(seen)[0]!;
      if (id) await stage.colleagueEdits(id, true);
      return faults.tooManyRequests(0)(seen, forward);
    },
  };
  const all = { ...ofAnyRequest, ...ofWrites };

  return {
    names: Object.keys(all),
    happened,
    /** With `spared`, it strikes the request after that many, of whatever kind. */
    arm(name?: string, spared?: number) {
      proxy.reset();
      proxy.inject((_seen, forward) => forward().then((answer) => asleep.then(() => answer)));
      proxy.inject(witness.departures, { when: isWrite });
      proxy.inject(faults.firewall(), { when: () => performance.now() < bannedUntil });
      if (name) {
        const strikesWrite = name in ofWrites || (spared === undefined && name !== 'pause');
        let left = spared ?? 0;
        proxy.inject((...request) => (happened.add(name), all[name]!(...request)), {
          times: 1,
          when: strikesWrite ? isWrite : () => left-- <= 0,
        });
      }
      proxy.inject(witness.arrivals, { when: isWrite });
    },
    /** Writes that the host has taken in, and not run yet. */
    atHost: () => atHost.flatMap(({ sent }) => sent),
    async land() {
      for (const late of atHost.slice()) {
        await late.run();
        atHost.splice(atHost.indexOf(late), 1);
      }
    },
    end: () => clock.mockRestore(),
  };
}
