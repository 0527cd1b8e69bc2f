import { expect, it, onTestFailed } from 'vitest';
import { Problem } from '../../server/common/problem.ts';
import { seededDice, seedsIn } from '../support/dice.ts';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();

/** For a longer search: WORD_SEEDS=100-400. */
const seeds = seedsIn(process.env.WORD_SEEDS ?? '1-12');
const STEPS = 30;

const wordsIn = (text: string) => new Set(text.match(/[a-z]+\d+x/g));

async function work(seed, story) {
  const { below, chance, pick } = seededDice(seed);
  let count = 0;
  const word = (author) => `${author}${++count}x`;
  const paragraph = (author) => `<p>${word(author)} and ${word(author)} ${word(author)}</p>`;
  const article = await room.article(Array.from({ length: 4 }, () => paragraph('old')).join('\n'));
  const agent = await room.agent();
  const { review, stored } = room.desk.core.writes;
  const onSite = async () => (await room.stored(article)).body;

  /** The words that each change was asked to add, by the agent or by a reviewer. */
  const added = new Map();
  /** Words that somebody who had read them took out, or that stood in a passage which a person chose. */
  const [removedOnPurpose, chosen] = [new Set(), new Set()];
  const published = wordsIn(await onSite());
  const having = (...statuses) =>
    [...added.keys()].map((id) => stored.change(id)).filter(({ status }) => statuses.includes(status));

  function editOf(text, author) {
    const target = pick([...wordsIn(text)]);
    const own = text.split('\n').find((line) => line.includes(target));
    const [find, replace] = pick([
      [target, `${target} ${word(author)}`],
      [target, `${word(author)} ${target}`],
      [target, word(author)],
      [own, `${own}\n${paragraph(author)}`],
      wordsIn(text).size > 8 ? [own, '<p>Cut.</p>'] : [target, word(author)],
    ]);
    const after = text.replace(find, replace);
    const commit = () =>
      wordsIn(text)
        .difference(wordsIn(after))
        .forEach((lost) => removedOnPurpose.add(lost));
    return { find, replace, after, commit, adds: wordsIn(after).difference(wordsIn(text)) };
  }

  let remembered;
  const acts = {
    async agentWrites() {
      const isWhole = chance(35);
      if (!remembered || chance(65)) {
        const record = await agent.call('get_record', article);
        remembered = record.once_approved?.body ?? record.fields.body;
      }
      const { find, replace, after, commit, adds } = editOf(remembered, 'agent');
      const [tool, input] = isWhole
        ? ['save_record', { fields: { body: after } }]
        : ['edit_text', { field: 'body', edits: [{ find, replace }] }];
      const answer = await agent.call(tool, { ...article, ...input }).catch(() => undefined);
      if (!answer?.approval_id) return (remembered = undefined);
      commit();
      const { id, plan } = await room.change(answer);
      // A whole text from memory may ask again for words that were turned down, or leave out ones approved since.
      const asksAgain = isWhole ? wordsIn(after).difference(wordsIn(plan.before.body)) : new Set();
      added.set(id, adds.union(asksAgain));
      remembered = after;
      return `${id} ${tool}: ${find} -> ${replace}`;
    },
    async colleagueWrites() {
      const { after, commit, find, replace } = editOf(await onSite(), 'colleague');
      commit();
      await room.colleagueSets(article, 'body', after);
      for (const each of wordsIn(after)) published.add(each);
      return `${find} -> ${replace}`;
    },
    approve: (change = chance(60) ? having('pending')[0] : pick(having('pending'))) =>
      change && review.approve({ changes: [change] }, 'app') && change.id,
    reject: (change = pick(having('pending', 'approved', 'stale'))) =>
      change && review.reject({ changes: [change] }, 'app') && change.id,
    reopen: (change = pick(having('rejected'))) => change && review.reopen({ changes: [change] }) && change.id,
    async correct(change = pick(having('pending'))) {
      if (!change) return undefined;
      const { after, commit, adds, find, replace } = editOf(change.plan.after.body, 'reviewer');
      await review.saveCorrection(change.id, change.fingerprint, { fields: { body: after } });
      commit();
      added.set(change.id, added.get(change.id).union(adds));
      return `${change.id}: ${find} -> ${replace}`;
    },
    async applyOnTop(change = pick(having('stale'))) {
      if (!change) return undefined;
      for (const { id, choice, ours, theirs } of (await review.previewOnPresent(change.id)).passages.body ?? []) {
        if (choice) continue;
        await review.choose(change.id, 'body', id, pick(['ours', 'theirs']));
        for (const each of wordsIn(ours + theirs)) chosen.add(each);
      }
      await review.applyOnPresent(change.id, (await review.previewOnPresent(change.id)).fingerprint, 'app');
      return change.id;
    },
  };

  const names = [...Object.keys(acts), 'agentWrites', 'agentWrites', 'approve', 'approve'];
  // In the end all that is left is decided, oldest first.
  for (let step = 0; step < STEPS || (step < 4 * STEPS && having('pending', 'stale').length > 0); step++) {
    const [oldest] = step < STEPS ? [] : having('pending', 'stale');
    const last = chance(20) ? 'reject' : oldest?.status === 'stale' ? 'applyOnTop' : 'approve';
    const name = step < 2 ? 'agentWrites' : oldest ? last : names[below(names.length)];
    try {
      story.push(`${name} ${await acts[name](oldest)}`);
    } catch (error) {
      if (!(error instanceof Problem) || error.code !== 'needs_earlier_write') throw error;
    }
    await room.desk.core.writes.waitForSending(having('approved', 'sending').map(({ writeId }) => writeId));

    const body = await onSite();
    story.push(
      `  ${having('pending', 'approved', 'stale')
        .map(({ id, status }) => `${id} ${status}`)
        .join(', ')}`,
    );
    const present = wordsIn(body);
    const approved = new Set(having('applied').flatMap(({ id }) => [...added.get(id)]));
    const unapproved = present.difference(published).difference(approved).difference(chosen);
    const colleagues = new Set([...published].filter((each) => !each.startsWith('agent')));
    const lost = colleagues.difference(present).difference(removedOnPurpose).difference(chosen);
    expect({ unapproved: [...unapproved], lost: [...lost] }).toEqual({ unapproved: [], lost: [] });
    expect(body.replaceAll(/<p>[^<>]*<\/p>/g, '').trim()).toBe('');
    for (const each of present) published.add(each);
  }
  expect(having('pending', 'approved', 'stale', 'failed')).toEqual([]);
  return having('applied').length;
}

it.each(seeds)(
  "loses no colleague's word and publishes no rejected one, unless a person chose that passage (seed %i)",
  async (seed) => {
    const story = [];
    onTestFailed(() => console.log(story.join('\n')));
    expect(await work(seed, story)).toBeGreaterThan(0);
  },
);
