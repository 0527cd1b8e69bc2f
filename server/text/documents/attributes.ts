import { isAddress } from './addresses.ts';
import { BARE_ATTRIBUTE, LISTED_ADDRESS, QUOTED_ATTRIBUTE } from './encodings.ts';
import { roleInData } from './key-roles.ts';
import type { PartSink, Place } from './part.ts';
import type { Passage } from './passage.ts';
import { readStyle } from './style.ts';

const WORDED = /^(?:alt|title|placeholder|label|aria-label|aria-description)$/;
const ADDRESSED = /^(?:href|src|cite|action|poster|data|background)$/;

/** One that starts in capitals and has no setting is more likely a remark in brackets. */
export const SHORTCODE = /\[\/?([a-z][\w-]*\*?|[A-Z][\w-]*(?=\s[^[\]=]*=))(?:[\s/][^[\]]*)?\]/g;
const SHORTCODE_SETTING = /(?:([\w-]+)\s*=\s*)?(?:"([^"]*)"|'([^']*)'|([^\s"']+))/dg;

function readSourceSet(value: Passage, place: Place, sink: PartSink): void {
  for (const { 0: word, index } of value.text.matchAll(/[^\s,](?:\S*[^\s,])?/g)) {
    const descriptor = /^[\d.]+[wx](?:,|$)/.exec(word)?.[0] ?? '';
    if (descriptor === word) continue;
    const address = value.slice(index + descriptor.length, index + word.length, LISTED_ADDRESS);
    sink.add(address, { ...place, path: `${place.path}/${index}` }, 'address');
  }
}

/** An attribute of a tag, named by its place's label. */
export function readAttribute(value: Passage, place: Place, isButton: boolean, sink: PartSink): void {
  const name = place.label;
  if (name === 'style') readStyle(value, place, sink);
  else if (name.endsWith('srcset')) readSourceSet(value, place, sink);
  else if (WORDED.test(name) || (name === 'value' && isButton)) sink.add(value, place, 'prose');
  else if (ADDRESSED.test(name) || isAddress(value.text)) sink.add(value, place, 'address');
  else if (/^(?:data-|value$|content$)/.test(name)) sink.read(value, place, undefined);
  else sink.add(value, place, 'identifier');
}

/** The settings of a match of {@link SHORTCODE}. */
export function readShortcode(html: Passage, shortcode: RegExpExecArray, path: string, sink: PartSink): void {
  const [whole, within = ''] = shortcode;
  const from = whole.indexOf(within) + within.length;
  const settings = html.slice(shortcode.index + from, shortcode.index + whole.length - (whole.endsWith('/]') ? 2 : 1));
  let count = 0;
  for (const { 1: key, 4: bare, indices } of settings.text.matchAll(SHORTCODE_SETTING)) {
    const [start, end] = indices?.[2] ?? indices?.[3] ?? indices?.[4] ?? [0, 0];
    const value = settings.slice(start, end, bare ? BARE_ATTRIBUTE : QUOTED_ATTRIBUTE);
    const place = { path: `${path}/${count++}`, label: key ?? within, within };
    const role = /%3A%2F%2F|^url:/i.test(value.text)
      ? 'address'
      : roleInData({ keys: [key ?? (bare ? '' : 'text')], siblings: new Set(), within }, value.text, true);
    if (role === 'style') readStyle(value, place, sink);
    else if (role === 'prose' && !/<[a-z/]/i.test(value.text)) sink.add(value, place, role);
    else sink.read(value, place, role);
  }
}
