import type { Subject } from '../contract/subjects.ts';
import type { callsOf } from '../support/agent.ts';

type Caller = ReturnType<typeof callsOf>;

let made = 0;

export const UNTOUCHED = { inserted: 0, body: '<p>Text</p>', isDeleted: false };
export const DONE_ONCE = { inserted: 1, body: '<p>Text, and more</p>', isDeleted: true };

/** An insert, an update and a deletion, of which a second application would show. `auto` makes their records. */
export async function threeWrites(site: Subject, auto: Caller) {
  const { panel, names, required } = site;
  const title = `New ${++made}`;
  const make = async () => {
    const id: number = (await auto.call('save_record', { panel, fields: { ...required, title: `Old ${++made}` } })).id;
    await site.colleagueSets(id, 'body', UNTOUCHED.body);
    return id;
  };
  const [edited, deleted] = [await make(), await make()];
  const edits = [{ find: 'Text', replace: 'Text, and more' }];
  const calls: [tool: string, input: Record<string, unknown>][] = [
    ['save_record', { panel, fields: { ...required, title } }],
    ['edit_text', { panel, id: edited, field: names.body, edits }],
    ['delete_record', { panel, id: deleted }],
  ];
  return {
    calls,
    edited,
    queue: async (agent: Caller) => {
      const ids: number[] = [];
      for (const call of calls) ids.push((await agent.call(...call)).approval_id);
      return ids;
    },
    onSite: async () => ({
      inserted: await site.countTitled(title),
      body: (await site.stored(edited))!.body,
      isDeleted: !(await site.stored(deleted)),
    }),
  };
}
