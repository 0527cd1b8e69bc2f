import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { cliFile } from '../server/common/layout.ts';
import { type Host, openHost } from '../server/host/host.ts';
import { SUBJECTS, type Subject } from './contract/subjects.ts';
import { button } from './screens/approvals-setup.ts';
import { callsOf, connectAgent } from './support/agent.ts';
import { lacksChromium, startBrowser, type TestBrowser } from './support/browser.ts';
import { scratchFolder } from './support/scratch.ts';

const BODY = [
  '<!-- wp:paragraph {"className":"a\\u0022b"} -->',
  '<p>צה"ל said: \'C:\\new\\\\table\' &amp; 😀 [gallery ids="1,2"]</p>',
  '<!-- /wp:paragraph -->\r\n',
  '<!-- wp:paragraph --><p>The bridge opens on Monday.</p><!-- /wp:paragraph -->',
].join('\n');

// The page is the built one, which `npm test` makes first.
describe.skipIf(lacksChromium).each(SUBJECTS.slice(0, 2))('the main job on $name', ({ skipped, start }) => {
  const folder = scratchFolder('main-job');
  let [site, host, browser] = [] as unknown as [Subject, Host, TestBrowser];

  beforeAll(async () => {
    if (skipped) return;
    [site, host, browser] = await Promise.all([
      start(),
      openHost({ role: 'foreground', home: folder.path, port: 0 }),
      startBrowser(),
    ]);
    await host.api.sites.add.mutate({ file: { ...site.file, name: 'site' } });
  });
  afterEach(() => browser?.finishTest());
  afterAll(async () => {
    await Promise.all([browser?.close(), host?.close(), site?.close()]);
    folder.remove();
  });

  async function connect(way: string, mode?: 'auto') {
    const { token } = await host.api.agents.add.mutate({ name: `${way} ${mode}`, site: 'site', mode });
    if (way === 'HTTP') return connectAgent(host.mcp, token);
    const client = new Client({ name: 'test', version: '1' });
    const env = { PANELDESK_HOME: host.home, PANELDESK_TOKEN: token };
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [cliFile, 'bridge'], env }));
    onTestFinished(() => client.close());
    return callsOf(client);
  }

  it.skipIf(skipped).each(['HTTP', 'bridge'])(
    'an agent edits an article over %s, and a click applies exactly that',
    async (way) => {
      const { panel, names, required } = site;
      const fields = { ...required, title: `Roadworks ${way}`, [names.body]: BODY };
      await (await connect(way, 'auto')).call('save_record', { panel, fields });

      const agent = await connect(way);
      expect((await agent.call('list_panels')).panels.map(({ name }: any) => name)).toContain(panel);
      const [{ id }] = (await agent.call('list_rows', { panel, q: `Roadworks ${way}` })).rows;
      const title = `"גשר" \\ ${way} 🌉`;
      const answers = [
        await agent.call('save_record', { panel, id, fields: { title } }),
        await agent.call('edit_text', {
          panel,
          id,
          field: names.body,
          edits: [{ find: 'on Monday', replace: "ביום ג'" }],
        }),
      ];
      expect(answers).toMatchObject([{ queued_for_approval: true }, { queued_for_approval: true }]);
      expect(await site.stored(id)).toMatchObject({ title: `Roadworks ${way}`, body: BODY });

      for (const { approval_id } of answers) {
        const page = await browser.open(host.ui, { route: `/approvals/${approval_id}` });
        await button(page, 'Approve').click();
        await expect
          .poll(async () => (await agent.call('approval_status', { ids: [approval_id] })).writes[0].status)
          .toBe('applied');
      }
      expect(await site.stored(id)).toMatchObject({ title, body: BODY.replace('on Monday', "ביום ג'") });
    },
  );
});
