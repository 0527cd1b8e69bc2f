import { describe, expect, it } from 'vitest';
import { paginate } from '../../server/tools/long-results/pages.ts';
import { defineTool } from '../../server/tools/tool.ts';
import { jsonObject } from '../../server/tools/inputs.ts';
import { Problem } from '../../server/common/problem.ts';
import { connectAgent, joinPages } from '../support/agent.ts';
import type { TestAgent } from '../support/desk.ts';
import { seededDice } from '../support/dice.ts';
import { useNewsroom } from '../writes/newsroom.ts';

const room = useNewsroom();
const paragraphs = (count: number) =>
  Array.from({ length: count }, (_, at) => `<p class="a">פסקה ${at}: "quoted" 😀 ${'word '.repeat(10)}</p>\n`).join('');

async function onePage({ client }: Pick<TestAgent, 'client'>, name: string, input: Record<string, unknown>) {
  const { text } = ((await client.callTool({ name, arguments: input })).content as any)[0];
  expect(text.length).toBeLessThan(50_000);
  return JSON.parse(text);
}

async function allPages(agent: TestAgent, first: any) {
  const { result, pages: count } = first.long_result;
  const pages = [first];
  while (pages.length < count) pages.push(await onePage(agent, 'read_more', { result, page: pages.length + 1 }));
  return pages;
}

describe('a long record', () => {
  const body = paragraphs(3400);

  it('comes in pages that make up its exact text, of which none passes for the field', async () => {
    const [agent, article] = [await room.agent(), await room.article(body)];
    const first = await onePage(agent, 'get_record', article);
    expect(body.length).toBeGreaterThan(300_000);
    expect(first.long_result).toMatchObject({ page: 1, incomplete: ['fields.body'] });
    expect(first.fields).toMatchObject({ summary: 'Summary' });
    expect(first.fields).not.toHaveProperty('body');
    expect(joinPages(await allPages(agent, first)).fields.body).toBe(body);
  });

  it('cannot be saved whole until every page is read, but can be edited, and its other fields saved', async () => {
    const [agent, article] = [await room.agent({ mode: 'auto' }), await room.article(paragraphs(600))];
    const first = await onePage(agent, 'get_record', article);
    // Over half of the text, so no guard on its size would notice.
    const part = first.continued[0].text_part;
    expect(part.length).toBeGreaterThan(first.continued[0].of / 2);
    const saves = [
      ['save_record', { ...article, fields: { body: part.replace('פסקה 0', 'First') } }],
      ['save_record', { panel: 'articles', fields: { title: 'Copy', category_id: 1, body: part } }],
      ['save_record', { ...article, fields: { body: part }, allow_shrink: true }],
      ['set_field', { ...article, field: 'body', value: part.slice(9) }],
      ['set_field', { panel: 'articles', field: 'body', records: [{ id: String(article.id), value: part.slice(9) }] }],
    ] as const;
    for (const [tool, input] of saves) expect((await agent.fail(tool, input)).code).toBe('read_in_part');

    await agent.call('save_record', { ...article, fields: { summary: 'Shorter' } });
    await agent.call('edit_text', { ...article, field: 'body', edits: [{ find: 'פסקה 3:', replace: 'Third:' }] });
    await room.desk.restart();
    expect((await agent.fail(...saves[0])).code).toBe('read_in_part');
    expect((await agent.fail('read_more', { result: first.long_result.result, page: 2 })).code).toBe('result_gone');
    expect((await room.stored(article)).body).toBe(paragraphs(600).replace('פסקה 3:', 'Third:'));

    const whole = `${(await agent.call('get_record', article)).fields.body}<p>End.</p>`;
    await agent.call('save_record', { ...article, fields: { body: whole } });
    expect((await room.stored(article)).body).toBe(whole);
  });

  it('counts neither a skipped page, nor the end of an earlier reading, as read', async () => {
    const body = paragraphs(1100);
    const [agent, article] = [await room.agent(), await room.article(body)];
    const save = () => agent.fail('save_record', { ...article, fields: { body: `${body}!` } });
    const earlier = await onePage(agent, 'get_record', article);
    const { result, pages } = earlier.long_result;
    await onePage(agent, 'read_more', { result, page: pages });
    expect((await save()).code).toBe('read_in_part');

    await room.colleagueSets(article, 'body', `<p>New.</p>${body}`);
    await onePage(agent, 'get_record', article);
    expect(joinPages(await allPages(agent, earlier)).fields.body).toBe(body);
    expect((await save()).code).toBe('read_in_part');
  });

  it("holds for a queued record's text, in each run apart, and gives no page to another agent", async () => {
    const agent = await room.agent();
    const { id } = await agent.call('save_record', { panel: 'articles', fields: { title: 'L', category_id: 1, body } });
    const queued = { panel: 'articles', id };
    const { result } = (await onePage(agent, 'get_record', queued)).long_result;
    await (await connectAgent(room.desk.mcp, agent.token, 'other')).call('get_record', queued);
    const refusal = await agent.fail('save_record', { ...queued, fields: { body: 'Part' }, allow_shrink: true });
    expect(refusal).toMatchObject({ code: 'read_in_part', extra: { result } });
    expect((await (await room.agent()).fail('read_more', { result, page: 2 })).code).toBe('result_gone');
  });

  it('can be read on by an agent that is allowed only get_record', async () => {
    const agent = await room.agent({ allowedTools: ['get_record'], mode: 'read_only' });
    expect((await agent.call('get_record', await room.article(paragraphs(600)))).fields.body).toBe(paragraphs(600));
  });
});

describe('any other long result', () => {
  const rows = Array.from({ length: 500 }, (_, id) => ({ id, text: 'x'.repeat(400) }));
  const add = (name: string, run: () => object) =>
    room.desk.core.toolbox.add(defineTool({ name, description: name, effect: 'read', input: jsonObject, run }));

  it('keeps its small values and its first rows in place', async () => {
    add('many_rows', () => ({ rows, truncated: false }));
    const agent = await room.agent();
    const first = await onePage(agent, 'many_rows', {});
    expect(first).toMatchObject({ truncated: false, rows: rows.slice(0, first.rows.length) });
    expect(first.rows.length).toBeGreaterThan(100);
    expect(joinPages(await allPages(agent, first))).toEqual({ rows, truncated: false });
  });

  it('keeps the shape of an error', async () => {
    add('long_error', () => {
      throw new Problem('tool_failed', '\u0001'.repeat(60_000), { rows });
    });
    const agent = await room.agent();
    const { code, extra } = await onePage(agent, 'long_error', {});
    expect(code).toBe('tool_failed');
    expect(joinPages(await allPages(agent, extra)).extra.rows).toEqual(rows);
  });

  it('loses nothing and overfills no page, whatever its shape', () => {
    for (let seed = 0; seed < 60; seed++) {
      const { below, pick } = seededDice(seed);
      const text = () => pick(['a', '"', '\u0001', '😀', 'א\n']).repeat(pick([0, 3, 300, 3000, 9000]) + below(3));
      const value = (depth: number): any => {
        const some = () => Array.from({ length: below(depth === 1 ? 12 : 4) }, () => value(depth + 1));
        const kinds = [text, () => below(9), () => null, some, () => Object.fromEntries(some().entries())];
        return pick(depth > 2 ? kinds.slice(0, 3) : kinds)();
      };
      const result = { a: value(1), b: value(1), c: value(1) };
      const { head, parts } = paginate(result, 8000);
      const pages = parts.map((continued, at) => ({ ...(at === 0 && head), continued }));
      expect(Math.max(...pages.map((page) => JSON.stringify(page).length)), `seed ${seed}`).toBeLessThan(8020);
      expect(joinPages(pages), `seed ${seed}`).toEqual(result);
    }
  });
});
