import type { Store } from '../store/store.ts';
import { fold } from '../text/matching/fold.ts';

const POINTS = /[\u0591-\u05BD\u05BF-\u05C2\u05C7]/g;

/** The form in which `finds` takes what a person typed. */
export function searchTerm(typed: string): string {
  return fold(typed.replaceAll('\\"', '"')).replace(POINTS, '');
}

/** Gives SQL `finds(text, term)`, for which צה"ל is צה״ל, in JSON too. */
export function addTextSearch(store: Store): void {
  store.database.function('finds', { deterministic: true }, (text: string | null, term: string) =>
    Number(text !== null && searchTerm(text).includes(term)),
  );
}
