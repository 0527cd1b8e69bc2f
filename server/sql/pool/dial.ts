import { connect, type Socket } from 'node:net';

const CONNECT_LIMIT_MS = 8000;
const KEEP_ALIVE_DELAY_MS = 3000;

export function dial(host: string, port: number): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_DELAY_MS });
    const timer = setTimeout(() => socket.destroy(new Error('No answer')), CONNECT_LIMIT_MS);
    socket.on('error', reject).once('close', () => clearTimeout(timer));
    socket.once('connect', () => {
      clearTimeout(timer);
      resolve(socket);
    });
  });
}
