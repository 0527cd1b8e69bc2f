import { summarise } from './summary.ts';

addEventListener('message', ({ data }: MessageEvent<Parameters<typeof summarise>[0][]>) =>
  postMessage(data.map(summarise)),
);
