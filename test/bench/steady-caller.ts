// A thread that times a call four times a second, so that a site running in the main thread cannot delay it.
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { milliseconds } from './figures.ts';
import { httpClient } from './wire.ts';

const agent = httpClient(workerData.url, workerData.token);
for (; ; await sleep(250)) parentPort!.postMessage(await milliseconds(() => agent.call('list_panels')));
