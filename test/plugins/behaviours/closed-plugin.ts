import { expect, it } from 'vitest';
import type { TestSite } from '../plugin-site.ts';
import { freshWord, warningsOf } from './visitors.ts';

export function closedPluginBehaviours(site: TestSite, plugin: string) {
  it('is named in the check, and once among what a search left out', async () => {
    expect(await warningsOf(site)).toContain(`${plugin} does not let this user`);
    const { unsearched } = await site.agent.call('find_text', { text: freshWord() });
    expect(unsearched.filter((line: string) => line.includes(plugin))).toHaveLength(1);
  });
}
