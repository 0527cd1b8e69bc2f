import { expect } from 'vitest';
import { bridgeFile } from '../../server/common/layout.ts';
import { spawnCli } from '../support/cli.ts';

/** A bridge driven line by line. Reading `replies` fails if it ever printed anything but JSON. */
export function rawBridge(home: string, token: string, options: Parameters<typeof spawnCli>[2] = {}) {
  const { child, output, exited } = spawnCli(home, [], {
    command: [process.execPath, bridgeFile],
    ...options,
    env: { PANELDESK_TOKEN: token, ...options.env },
  });
  const replies = (): any[] =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const replyTo = async (id: unknown) => {
    await expect.poll(() => replies().some((reply) => reply.id === id), { interval: 10, timeout: 90_000 }).toBe(true);
    return replies().find((reply) => reply.id === id);
  };
  let lastId = 0;
  const ask = (method: string, params?: object) => {
    const id = `ask-${++lastId}`;
    send({ id, method, params });
    return replyTo(id);
  };
  const end = () => {
    child.stdin.end();
    return exited;
  };
  return { child, output, replies, send, replyTo, ask, end };
}
