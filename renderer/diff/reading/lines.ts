/** How a stretch of text is drawn. */
export interface Look {
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  /** Where it leads. It is shown, never followed. */
  link?: string;
  /** A visitor to the site would not see it. */
  hidden?: boolean;
  /** The text only describes something that is never loaded or run here. */
  standsFor?: 'image' | 'embed' | 'script' | 'style';
  /** Of a picture: its id in the media library, its description and where it is loaded from. */
  file?: number;
  alt?: string;
  address?: string;
  /** A tag or comment in source. */
  markup?: boolean;
}

export interface Run {
  text: string;
  look: Look;
}

export type Block = 'p' | 'h1' | 'h2' | 'h3' | 'li' | 'blockquote' | 'pre' | 'tr';

/** The unit that is compared and folded. */
export interface Line {
  block: Block;
  runs: Run[];
  /** For a part of a layout, or a setting: where it stands. */
  place?: string[];
  /** It holds something other than words, a link or a price. */
  isTechnical?: boolean;
}

/** Longer lines are cut at their sentences, so that the unchanged part of one can be folded too. */
const LONGEST_LINE = 1500;

const LINE_END = /(?<=\n)/;
const SOURCE_LINE_END = /(?<=\n|<\/(?:p|div|li|tr|h[1-6]|blockquote|figure)>(?!\r?\n))/i;
const SENTENCE_END = /(?<=[.!?] )/;
const FIXED_LENGTH = new RegExp(`.{1,${LONGEST_LINE}}`, 'gsu');

export function textOf(runs: Run[]): string {
  return runs.map((run) => run.text).join('');
}

export function cutLongLine(line: Line): Line[] {
  if (textOf(line.runs).length <= LONGEST_LINE) return [line];
  const lines: Line[] = [];
  let room = 0;
  for (const { text, look } of line.runs) {
    for (const part of text.split(SENTENCE_END).flatMap((sentence) => sentence.match(FIXED_LENGTH) ?? [])) {
      if (room <= 0) {
        lines.push({ ...line, runs: [] });
        room = LONGEST_LINE;
      }
      lines.at(-1)!.runs.push({ text: part, look });
      room = /[.!?] $/.test(part) ? 0 : room - part.length;
    }
  }
  return lines;
}

/** Every character is kept, line ends included. */
export function plainLines(text: string): Line[] {
  if (text === '') return [];
  return text.split(LINE_END).flatMap((line) => cutLongLine({ block: 'p', runs: [{ text: line, look: {} }] }));
}

/** The same for HTML, which is often stored as one endless line. */
export function sourceLines(html: string): Line[] {
  if (html === '') return [];
  return html.split(SOURCE_LINE_END).flatMap((line) => {
    const runs = line.split(/(<[^<>]*>)/).map((text, index) => ({ text, look: index % 2 ? { markup: true } : {} }));
    return cutLongLine({ block: 'p', runs: runs.filter((run) => run.text) });
  });
}
