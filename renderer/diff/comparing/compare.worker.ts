import { compare, type Texts } from './compare.ts';

addEventListener('message', ({ data }: MessageEvent<Texts>) => postMessage(compare(data)));
