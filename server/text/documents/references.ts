import { BARE_LINK, percentDecoded } from './addresses.ts';
import type { Document } from './document.ts';

type Id = number | string;

export interface References {
  files: Id[];
  records: Id[];
  /** Whole links, relative ones too, with the escapes of HTML and JSON decoded. */
  addresses: string[];
  /** Whole numbers in parts of unknown role, each of which may be the id of a file or a record. */
  possibleIds: number[];
}

/** How WordPress names a file in a class, a `rel` and a caption's id. */
const FILE_MARK = /\b(?:wp-image-|wp-att-|attachment_)(\d+)\b/g;
const ID_IN_LINK = /[?&](attachment_id|p|page_id)=(\d+)\b/g;

function idsIn(text: string): number[] {
  const items = /^[\d\s,|;]+$/.test(text) ? (text.match(/\d+/g) ?? []) : [];
  return items.map(Number).filter((id) => id > 0 && Number.isSafeInteger(id));
}

/** The links that stand in other text, without the punctuation that follows them. */
function linksIn(text: string): string[] {
  const links = text.replaceAll('\\/', '/').match(BARE_LINK) ?? [];
  return links.flatMap((link) => {
    if (/^https?%3A/i.test(link)) return percentDecoded(link).match(/https?:\/\/[^\s<>"']+/gi) ?? [];
    let end = link.length;
    while ('.,;:!?)]}'.includes(link.charAt(end - 1))) end--;
    return link.slice(0, end);
  });
}

/** What a value points at. */
export function referencesOf({ parts, source }: Document): References {
  const [files, records] = [new Set<Id>(), new Set<Id>()];
  const [addresses, possibleIds] = [new Set<string>(), new Set<number>()];
  for (const { role, text } of parts) {
    if (role === 'file' || role === 'record') {
      const named = /^[\d\s,|;-]*$|^(?:null|false)$/.test(text) ? idsIn(text) : [text];
      for (const id of named) (role === 'file' ? files : records).add(id);
    }
    // A text field that holds nothing but a number is as good as one of unknown role.
    if (role === undefined || (role === 'prose' && text === source)) for (const id of idsIn(text)) possibleIds.add(id);
    if (role === undefined || role === 'identifier')
      for (const [, id] of text.matchAll(FILE_MARK)) files.add(Number(id));
    const isWhole = role === 'address' ? !/^url:/i.test(text) : role !== 'prose' && /^\/\S+$/.test(text);
    if (isWhole && text.trim() !== '') addresses.add(text.trim());
    if (!isWhole || /%3A%2F%2F/i.test(text)) for (const link of linksIn(text)) addresses.add(link);
  }
  for (const address of addresses)
    for (const [, key, id] of address.matchAll(ID_IN_LINK)) (key === 'attachment_id' ? files : records).add(Number(id));
  return { files: [...files], records: [...records], addresses: [...addresses], possibleIds: [...possibleIds] };
}
