import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { openPaneldesk, type Paneldesk } from '../../server/index.ts';
import { rawBridge } from '../bridge/raw-bridge.ts';
import { type Subject, SUBJECTS } from '../contract/subjects.ts';
import { connectAgent } from '../support/agent.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { scratchFolder } from '../support/scratch.ts';
import { isWrite } from '../support/site-writes.ts';

type Call = { name: string; arguments: Record<string, unknown> };

for (const { name, skipped, start } of SUBJECTS.slice(0, 2)) {
  describe.skipIf(skipped)(`stopping a call to ${name}`, () => {
    let site: Subject, proxy: FaultProxy, desk: Paneldesk, token: string, home: string;
    const ids: number[] = [];
    const call = async (tool: string, input: Call['arguments'] = {}) =>
      ((await desk.call(token, tool, input)) as any).data;
    const lastWrite = async () => (await call('approval_status')).writes[0];

    beforeAll(async () => {
      const folder = scratchFolder('cancelling');
      home = folder.path;
      [site, desk] = await Promise.all([start(), openPaneldesk({ home, port: 0 })]);
      proxy = await startFaultProxy(site.url);
      await desk.addSite({ ...site.file, name: 'site', url: proxy.url });
      token = ((await desk.addAgent({ name: 'agent', site: 'site', mode: 'auto' })) as any).data.token;
      while (ids.length < 6)
        ids.push(
          (await call('save_record', { panel: site.panel, fields: { ...site.required, title: `Old ${ids.length}` } }))
            .id,
        );
      return () => desk.close().then(folder.remove);
    });
    beforeEach(() => proxy.reset());
    afterAll(() => proxy.stop().then(() => site.close()));

    const ways: Record<string, (params: Call, signal: AbortSignal) => Promise<unknown>> = {
      async 'notifications/cancelled'(params, signal) {
        const { client } = await connectAgent(desk.mcp!, token);
        return client.callTool(params, { signal });
      },
      'a closed request': (params, signal) =>
        fetch(desk.mcp!, {
          method: 'POST',
          headers: { authorization: `Bearer ${token}` },
          body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
          signal,
        }),
      async 'the bridge'(params, signal) {
        const bridge = rawBridge(home, token);
        onTestFinished(() => bridge.end().then(() => undefined));
        bridge.send({ id: 1, method: 'tools/call', params });
        signal.onabort = () => bridge.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
      },
      'a signal in process': (params, signal) => desk.call(token, params.name, params.arguments, { signal }),
    };

    it.each(Object.keys(ways))(
      'by %s sends nothing that has not left, and the same call can be made anew',
      async (way) => {
        const input = {
          panel: site.panel,
          fields: { ...site.required, title: `Stopped by ${way}` },
          __tool_call_id: way,
        };
        // An insert's check lists the newest records, on every driver.
        const [hold, stop] = [proxy.hold('after'), new AbortController()];
        const calling = ways[way]!({ name: 'save_record', arguments: input }, stop.signal).catch(() => undefined);
        await hold.reached;
        stop.abort();
        await expect.poll(lastWrite).toMatchObject({ status: 'rejected', error: expect.stringContaining('cancelled') });
        hold.release();
        await calling;

        await call('save_record', input);
        expect([proxy.requests.filter(isWrite).length, await site.countTitled(input.fields.title)]).toEqual([1, 1]);
      },
    );

    it('lets what has left finish, and does not send again what the site turned away', async () => {
      const [gate, stop] = [Promise.withResolvers<void>(), new AbortController()];
      let arrived = 0;
      proxy.inject(
        async (_seen, forward) => {
          const isFirst = arrived++ === 0;
          await gate.promise;
          return isFirst ? forward() : { status: 429, headers: { 'retry-after': '0' }, body: '' };
        },
        { when: isWrite },
      );
      const records = ids.map((id) => ({ id, value: 'Halfway' }));
      const calling = desk.call(
        token,
        'set_field',
        { panel: site.panel, field: 'title', records },
        { signal: stop.signal },
      );
      await expect.poll(() => arrived).toBeGreaterThan(1);
      stop.abort();
      gate.resolve();
      await calling;
      const applied = await site.countTitled('Halfway');
      expect((await lastWrite()).counts).toEqual({ applied, rejected: ids.length - applied });
    });
  });
}
