import { readDocument } from '../../../server/text/documents/document.ts';
import type { Part } from '../../../server/text/documents/part.ts';
import { looksLikeLayout } from '../../../server/text/layouts/elements.ts';
import { valuesIn } from './data-values.ts';
import { cutLongLine, type Line } from './lines.ts';
import { worded } from '../names.ts';
import { type Reading, readHtml } from './read-html.ts';
import { withLetters } from '../values.ts';

/** A value as its reviewer reads it. `settings` are whatever else it holds, such as a class or a block's options. */
export interface PartsReading extends Omit<Reading, 'switches'> {
  settings: Line[];
}

const LABELS: Record<string, string> = {
  editor: '',
  href: 'Link',
  url: 'Address',
  src: 'Address',
  alt: 'Alternative text',
};
/** The preview draws these of an element. */
const DRAWN = /^(href|src|alt|script)$/;
const ELEMENT_KEYS = /^(_?id|elType|widgetType|isInner|\$\$type)$/;
const BLOCK_CLASSES = /^(wp-block-[\w-]+\s*)+$/;

/** Where a part stands, such as "Button" and "Link". */
export function placeOf({ within = '', label }: Part): string[] {
  const own = Object.hasOwn(LABELS, label) ? LABELS[label]! : worded(label);
  return [...new Set([worded(within.replace(/^\w+\//, '')), own])].filter(Boolean);
}

function lineOf(part: Part): Line {
  const text = part.role === 'address' ? withLetters(part.text) : part.text;
  const isTechnical = part.role !== 'prose' && part.role !== 'address' && part.role !== 'money';
  return { block: 'p', place: placeOf(part), isTechnical, runs: [{ text, look: {} }] };
}

function settingsOf(parts: Part[], switches: string[]): Line[] {
  const isShown = ({ flows, label, text, within }: Part): boolean =>
    flows === true || text === '' || (label === 'class' && BLOCK_CLASSES.test(text)) || (DRAWN.test(label) && !within);
  const switchedOn = switches.map((name): Line => ({
    block: 'p',
    isTechnical: true,
    runs: [{ text: worded(name), look: {} }],
  }));
  return [...parts.filter((part) => !isShown(part)).map(lineOf), ...switchedOn];
}

export function readMarkup(html: string): PartsReading {
  const { switches, ...reading } = readHtml(html);
  const drawn = new Set(
    reading.lines.flatMap(({ runs }) => runs.flatMap(({ look }) => [look.link, look.alt, look.address])),
  );
  const { parts } = readDocument(html, 'document');
  return {
    ...reading,
    settings: settingsOf(
      parts.filter(({ label, text }) => !(DRAWN.test(label) && drawn.has(text))),
      switches,
    ),
  };
}

/** Of a page builder's layout, the preview draws words, links and pictures. Whole elements are compared apart from it. */
function readLayoutSetting(part: Part): PartsReading {
  const { label, role, path, text } = part;
  const reading: PartsReading = { lines: [], settings: [], features: readHtml(text).features };
  if ((role === 'file' || path.endsWith('/src/value/id/value')) && Number(text) > 0) {
    const runs = [{ text: 'Image', look: { standsFor: 'image' as const, file: Number(text) } }];
    reading.lines.push({ block: 'p', place: placeOf({ ...part, label: '' }), runs });
  } else if (role === undefined) reading.lines.push(...cutLongLine(lineOf(part)));
  else if (!ELEMENT_KEYS.test(label)) reading.settings.push(...cutLongLine(lineOf(part)));
  return reading;
}

/** A layout or other data: a line for each of its values, and HTML inside it read as HTML. */
export function readData(source: string): PartsReading {
  const values = valuesIn(readDocument(source, 'document')).filter(({ text }) => text !== '');
  const isLayout = looksLikeLayout(source);
  const readings = values.map((value): PartsReading => {
    if (isLayout && !value.isHtml && value.role !== 'prose' && value.role !== 'address')
      return readLayoutSetting(value);
    if (value.isHtml) {
      const { lines, ...rest } = readMarkup(value.text);
      return { ...rest, lines: lines.map((line) => ({ ...line, place: placeOf(value) })) };
    }
    const link = value.role === 'address' ? [{ kind: 'link' as const, text: value.text }] : [];
    return { lines: cutLongLine(lineOf(value)), settings: [], features: [...readHtml(value.text).features, ...link] };
  });
  return {
    lines: readings.flatMap(({ lines }) => lines),
    features: readings.flatMap(({ features }) => features),
    settings: readings.flatMap(({ settings }) => settings),
  };
}
