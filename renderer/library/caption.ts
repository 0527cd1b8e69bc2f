import type { LibraryItem } from '../../server/mirror/files/files.ts';
import type { MediaCaption } from '../../server/sites/contract/media-store.ts';
import { useLibraryStrings } from './strings.ts';

export const CAPTION_PARTS = ['title', 'description', 'alt', 'tags', 'copyright'] as const;
export const MAX_WORDS_LENGTH = 5000;

export const titleOf = ({ title, keptHere, name }: LibraryItem): string => title || keptHere.title || name;

export const wordsIn = (caption: MediaCaption, part: keyof MediaCaption): string => [caption[part]].flat().join(', ');

/** A caption as labelled lines. `keptHere` names the parts that only Paneldesk holds. */
export function useCaptionFacts(caption: MediaCaption, keptHere: string[] = []): [string, string][] {
  const t = useLibraryStrings();
  return CAPTION_PARTS.map((part) => {
    const label = t(`part.${part}`);
    return [keptHere.includes(part) ? t('keptHere', { part: label }) : label, wordsIn(caption, part)];
  });
}
