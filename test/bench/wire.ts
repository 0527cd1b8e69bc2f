import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { lineSplitter } from '../../server/clients/bridge-messages.ts';
import { joinPages } from '../support/agent.ts';

const PROTOCOL = '2025-11-25';

export type Command = { command: string; args: string[]; env: Record<string, string>; cwd?: string };

/** A bare MCP client, the same for every side, so that its own cost is small and its bytes can be counted. */
function clientOf(exchange: (line: string, id: number) => Promise<string>) {
  let lastId = 0;
  const client = {
    /** Sent and received so far. */
    bytes: 0,
    calls: 0,
    async ask(method: string, params: object = {}) {
      const line = JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params });
      const reply = await exchange(line, lastId);
      client.bytes += Buffer.byteLength(line) + Buffer.byteLength(reply);
      const { result, error } = JSON.parse(reply);
      assert.equal(error, undefined);
      return result;
    },
    async text(name: string, args: object = {}): Promise<string> {
      client.calls++;
      const { content, isError } = await client.ask('tools/call', { name, arguments: args });
      if (isError) throw new Error(`${name} failed: ${content[0].text.slice(0, 1000)}`);
      return content[0].text;
    },
    /** Reads a long result to its end, at a call a page. */
    async call(name: string, args?: object): Promise<any> {
      const pages = [JSON.parse(await client.text(name, args))];
      if (!pages[0].long_result) return pages[0];
      const { result, pages: count } = pages[0].long_result;
      while (pages.length < count)
        pages.push(JSON.parse(await client.text('read_more', { result, page: pages.length + 1 })));
      return joinPages(pages);
    },
  };
  return client;
}

export type McpClient = ReturnType<typeof clientOf>;

/** On plain sockets: Node's own HTTP client costs as much as the differences that are measured with this one. */
export function httpClient(url: string, token: string) {
  const { host, hostname, port, pathname } = new URL(url);
  const head = `POST ${pathname} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json`;
  const idle: Socket[] = [];
  return clientOf((line) => {
    const socket = idle.pop() ?? connect({ host: hostname, port: Number(port), noDelay: true }).on('error', () => {});
    socket.write(`${head}\r\nContent-Length: ${Buffer.byteLength(line)}\r\n\r\n${line}`);
    return new Promise((resolve, reject) => {
      let reply = Buffer.alloc(0);
      const fail = () => reject(new Error('The server closed the connection.'));
      socket.once('close', fail).on('data', (chunk: Buffer) => {
        reply = Buffer.concat([reply, chunk]);
        const start = reply.indexOf('\r\n\r\n') + 4;
        const length = Number(/content-length: (\d+)/i.exec(reply.toString('latin1', 0, start))?.[1]);
        if (reply.length !== start + length) return;
        idle.push(socket.off('close', fail).removeAllListeners('data'));
        resolve(reply.toString('utf8', start));
      });
    });
  });
}

/** Starts a program as an AI client does, with a bare environment, and returns once it has listed its tools. */
export async function stdioClient({ command, args, env, cwd }: Command) {
  const started = performance.now();
  const child = spawn(command, args, { env, cwd, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const waiting = new Map<number, PromiseWithResolvers<string>>();
  void exited.then(() => waiting.forEach(({ reject }) => reject(new Error(`${args.join(' ')} ended early.`))));
  const receive = (line: string | null) => {
    // A reply may be hundreds of megabytes, so its id is looked for at its ends.
    const id = Number(/"id":(\d+)[,}]/.exec(`${line?.slice(0, 40)}${line?.slice(-40)}`)?.[1]);
    waiting.get(id)?.resolve(line!);
    waiting.delete(id);
  };
  child.stdout.setEncoding('utf8').on('data', lineSplitter(receive, Infinity));
  const client = clientOf((line, id) => {
    waiting.set(id, Promise.withResolvers());
    child.stdin.write(`${line}\n`);
    return waiting.get(id)!.promise;
  });
  const clientInfo = { name: 'bench', version: '1' };
  await client.ask('initialize', { protocolVersion: PROTOCOL, capabilities: {}, clientInfo });
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  assert.ok((await client.ask('tools/list')).tools.length > 0);
  return Object.assign(client, {
    readyMs: performance.now() - started,
    pid: child.pid!,
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await exited;
    },
  });
}

/** Resident memory of a process and its children. */
export function mebibytesOf(pid: number) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  return rows.filter(([own, parent]) => own === pid || parent === pid).reduce((sum, row) => sum + row[2]! / 1024, 0);
}
