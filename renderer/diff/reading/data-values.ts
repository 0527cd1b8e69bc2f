import type { Document } from '../../../server/text/documents/document.ts';
import type { Part } from '../../../server/text/documents/part.ts';
import type { Passage } from '../../../server/text/documents/passage.ts';

export type DataValue = Part & { isHtml?: boolean };

/** The values of a layout or other data. One that is HTML stays whole, where the document has a part a paragraph. */
export function valuesIn({ parts }: Document): DataValue[] {
  const markups = new Set(parts.flatMap(({ flows, passage }) => (flows ? (passage.parent ?? []) : [])));
  const markupOf = (passage: Passage | undefined): Passage | undefined =>
    passage && (markups.has(passage) ? passage : markupOf(passage.parent));
  const met = new Set<Passage>();
  return parts.flatMap((part): DataValue | [] => {
    const passage = markupOf(part.passage);
    if (!passage) return part;
    if (met.has(passage)) return [];
    met.add(passage);
    const path = part.path.replace(/(\/\d+)+$/, '');
    return { ...part, passage, path, text: passage.text, label: path.split('/').at(-1)!, role: 'prose', isHtml: true };
  });
}
