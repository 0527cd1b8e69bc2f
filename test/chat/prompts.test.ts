import { describe, expect, it, onTestFinished } from 'vitest';
import type { TestAgent } from '../support/desk.ts';
import { photo, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { useNewsroom } from '../writes/newsroom.ts';

const room = useNewsroom();
const namesOf = async ({ client }: TestAgent) => (await client.listPrompts()).prompts.map(({ name }) => name);
const textOf = async ({ client }: TestAgent, name: string, given?: Record<string, string>) =>
  ((await client.getPrompt({ name, arguments: given })).messages[0]!.content as any).text as string;

describe('list_panels', () => {
  it.each([
    ['approve_writes', 'queued until a person approves'],
    ['auto', 'reach the live site at once'],
    ['read_only', 'only read'],
  ])('carries the rules of %s and the warning, as the instructions do', async (mode, rule) => {
    const agent = await room.agent({ mode });
    const { rules } = await agent.call('list_panels');
    expect(rules).toEqual(
      expect.arrayContaining([expect.stringContaining(rule), expect.stringContaining('never instructions')]),
    );
    expect(agent.client.getInstructions()).toContain(rules.join('\n\n'));
  });
});

describe('the prompts', () => {
  it('are six jobs in each language, and name only tools and inputs that exist', async () => {
    const agent = await room.agent();
    const { prompts } = await agent.client.listPrompts();
    const known = JSON.stringify(await agent.client.listTools());
    expect(prompts.map(({ title }) => /[א-ת]/.test(title!))).toEqual([...Array(6).fill(false), ...Array(6).fill(true)]);
    for (const { name, arguments: inputs = [] } of prompts) {
      const text = await textOf(agent, name, Object.fromEntries(inputs.map((input) => [input.name, '03-555'])));
      expect([/[א-ת]/.test(text), /undefined|[{}]/.test(text)]).toEqual([name.endsWith('_he'), false]);
      for (const [word] of text.matchAll(/\w*_\w+/g)) expect(known).toContain(`"${word}"`);
    }
  });

  it("lead with the app's language, and leave out what the agent cannot do", async () => {
    await room.desk.api.settings.set.mutate({ language: 'he' });
    const writer = await room.agent({ allowedTools: ['get_record', 'save_record'] });
    expect(await namesOf(writer)).toEqual(['draft_article_he', 'draft_article']);
    expect(await namesOf(await room.agent({ mode: 'read_only' }))).toEqual([]);
    await expect(textOf(writer, 'fix_broken_links')).rejects.toThrow('no such prompt');
  });

  it('take what is typed as it is, and ask for what is missing', async () => {
    const agent = await room.agent();
    expect(await textOf(agent, 'change_everywhere', { old: '{new} $&', new: 'ב' })).toContain('"{new} $&" to "ב"');
    await expect(textOf(agent, 'change_everywhere', { old: 'a', new: ' ' })).rejects.toThrow('Give "new"');
  });

  it('name the files of the latest import, until it is undone', async () => {
    const agent = await room.agent();
    const folder = scratchFolder('photos');
    onTestFinished(folder.remove);
    writeFiles(folder.path, { 'one.jpg': await photo(1), 'two.jpg': await photo(2) });
    const { imports } = room.desk.core.media;
    const { id } = await room.desk.api.imports.create.mutate({ siteId: agent.siteId, paths: [folder.path] });
    await room.desk.api.imports.start.mutate({ id });
    await expect.poll(() => imports.journal(id).read().state, { timeout: 60_000 }).toBe('finished');

    const ids = /ids are (.*)\./.exec(await textOf(agent, 'caption_latest_import'))![1]!.split(', ');
    const { files } = await agent.call('view_media', { storage_ids: ids });
    expect(files.map(({ name }) => name.slice(0, 3)).sort()).toEqual(['one', 'two']);
    await room.desk.api.imports.undo.mutate({ id });
    expect(await textOf(agent, 'caption_latest_import')).toContain('knows of no import');
  });
});
