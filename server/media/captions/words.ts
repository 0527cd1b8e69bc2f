import type { MediaCaption } from '../../sites/contract/media-store.ts';

export type CaptionPart = keyof MediaCaption;

const tidy = (words: MediaCaption[CaptionPart]): string => [words].flat().join(', ').trim().replaceAll(/\s+/g, ' ');

/** Later ones win, part by part. */
export function layered(...captions: (MediaCaption | undefined)[]): MediaCaption {
  return Object.assign({}, ...captions) as MediaCaption;
}

export function onlyParts(caption: MediaCaption, keeps: (part: CaptionPart) => unknown): MediaCaption {
  return Object.fromEntries(Object.entries(caption).filter(([part]) => keeps(part as CaptionPart)));
}

export function withoutBlanks(caption: MediaCaption): MediaCaption {
  return onlyParts(caption, (part) => tidy(caption[part]));
}

/** For a place that shows readers one line under a picture. */
export function withCredit(caption: MediaCaption): MediaCaption {
  const { description = '', copyright } = caption;
  if (!copyright || description.includes(copyright)) return caption;
  return { ...caption, description: [description, copyright].filter(Boolean).join(' | ') };
}

/** The parts of `wanted` that `held` words otherwise. A description may be held with its credit. */
export function differingParts(wanted: MediaCaption, held: MediaCaption): MediaCaption {
  return onlyParts(wanted, (part) => ![wanted, withCredit(wanted)].some((one) => tidy(one[part]) === tidy(held[part])));
}
