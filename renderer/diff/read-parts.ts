import { readDocument } from '../../server/text/documents/document.ts';
import type { Part } from '../../server/text/documents/part.ts';
import type { Passage } from '../../server/text/documents/passage.ts';
import { cutLongLine, type Line } from './lines.ts';
import { worded } from './names.ts';
import { type Reading, readHtml } from './read-html.ts';
import { withLetters } from './values.ts';

/** A value as its reviewer reads it. `settings` are whatever else it holds, such as a class or a block's options. */
export interface PartsReading extends Omit<Reading, 'switches'> {
  settings: Line[];
}

const LABELS: Record<string, string> = { href: 'Link', url: 'Address', src: 'Address', alt: 'Alternative text' };
/** The preview draws these of an element. */
const DRAWN = /^(href|src|alt|script)$/;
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

/** A layout or other data: a line for each of its values, and HTML inside it read as HTML. */
export function readData(source: string): PartsReading {
  const { parts } = readDocument(source, 'document');
  const markups = new Set(parts.flatMap(({ flows, passage }) => (flows ? (passage.parent ?? []) : [])));
  const markupOf = (passage: Passage | undefined): Passage | undefined =>
    passage && (markups.has(passage) ? passage : markupOf(passage.parent));
  const read = new Set<Passage>();
  const readings = parts.flatMap((part): PartsReading | [] => {
    const markup = markupOf(part.passage);
    if (markup && read.has(markup)) return [];
    if (markup) read.add(markup);
    if (!markup && part.text === '') return [];
    const own = markup
      ? readMarkup(markup.text)
      : { ...readHtml(part.text), lines: cutLongLine(lineOf(part)), settings: [] };
    const place = markup && placeOf({ ...part, label: '' });
    const link = part.role === 'address' && !markup ? [{ kind: 'link' as const, text: part.text }] : [];
    return {
      ...own,
      lines: own.lines.map((line) => ({ ...line, place: line.place ?? place })),
      features: [...own.features, ...link],
    };
  });
  return {
    lines: readings.flatMap(({ lines }) => lines),
    features: readings.flatMap(({ features }) => features),
    settings: readings.flatMap(({ settings }) => settings),
  };
}
