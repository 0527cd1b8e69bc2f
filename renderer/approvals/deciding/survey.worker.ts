import { survey } from './survey.ts';

addEventListener('message', ({ data }: MessageEvent<Parameters<typeof survey>[0][]>) => postMessage(data.map(survey)));
