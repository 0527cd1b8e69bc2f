import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { listenOnLoopback } from './scratch.ts';

/** A TCP relay on loopback that stands for the network between Paneldesk and a server. */
export async function startRelay(targetPort: number) {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (near) => {
    relay.connections++;
    const far = relay.swallowsNew ? undefined : connect({ host: '127.0.0.1', port: targetPort, noDelay: true });
    for (const socket of far ? [near, far] : [near]) {
      sockets.add(socket);
      socket.on('close', () => sockets.delete(socket));
      socket.on('error', () => [near, far].forEach((end) => end?.destroy()));
    }
    if (!far) return;
    near.pipe(far).pipe(near);
    if (relay.sent) near.on('data', (chunk: Buffer) => relay.sent?.push(chunk));
  });

  const relay = {
    port: await listenOnLoopback(server),
    connections: 0,
    /** While true, new connections are accepted and never answered. */
    swallowsNew: false,
    /** Set it to an array to record what clients send. */
    sent: undefined as Buffer[] | undefined,
    cut: () => sockets.forEach((socket) => socket.destroy()),
    freeze: () => sockets.forEach((socket) => socket.unpipe().pause()),
    async close() {
      relay.cut();
      await once(server.close(), 'close');
    },
  };
  return relay;
}
