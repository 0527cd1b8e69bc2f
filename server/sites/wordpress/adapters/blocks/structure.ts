import { isObject, type JsonObject, parseJson } from '../../../../common/json.ts';
import { shorten } from '../../../../common/text.ts';
import { BLOCK_STRING } from '../../../../text/documents/encodings.ts';

/** `html` is what stands between its comments, without its inner blocks. */
export type Block = { name: string; settings: JsonObject; html: string };

/** `kind` is the same for the same mistake in another place. */
export type Fault = { kind: string; fix: string };

export type Structure = {
  blocks: Block[];
  /** The whole text in order, cut where the outermost blocks start and end. */
  stretches: { text: string; isBlock: boolean }[];
  faults: Fault[];
};

const MEANT_AS_DELIMITER = /^\s*(?:\/\s*)?wp:/;
const DELIMITER = /^\s+(\/)?wp:(?:core\/)?((?:[a-z][\w-]*\/)?[a-z][\w-]*)\s+(?:(\{.*\})\s+)?(\/)?$/s;
const STRING_OR_SPACE = /"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g;

function* commentsIn(text: string): Generator<{ start: number; end: number; inside: string }> {
  for (let start = text.indexOf('<!--'); start >= 0;) {
    const close = text.indexOf('-->', start + 4);
    if (close < 0) return;
    yield { start, end: close + 3, inside: text.slice(start + 4, close) };
    start = text.indexOf('<!--', close + 3);
  }
}

function spelt(inside: string): string {
  const [, closes = '', name, json = '{}', isVoid = ''] = DELIMITER.exec(inside) ?? [];
  if (!name || !isObject(parseJson(json))) return inside;
  const settings = json.replace(STRING_OR_SPACE, (token) =>
    token.startsWith('"') ? `"${BLOCK_STRING.encode(parseJson(token) as string, '')}"` : '',
  );
  return ` ${closes}wp:${name} ${settings === '{}' ? '' : `${settings} `}${isVoid}`;
}

/** WordPress gives a block's comments back in its own spelling, so one that was sent in another would read as altered. */
export function respellNewComments(text: string, earlier: string): string {
  const kept = new Set(commentsIn(earlier).map(({ inside }) => inside));
  let [respelt, read] = ['', 0];
  for (const { start, end, inside } of commentsIn(text)) {
    if (kept.has(inside)) continue;
    respelt += `${text.slice(read, start)}<!--${spelt(inside)}-->`;
    read = end;
  }
  return respelt + text.slice(read);
}

function unclosed({ name }: Block): Fault {
  return { kind: `unclosed ${name}`, fix: `A ${name} block is never closed: end it with <!-- /wp:${name} -->.` };
}

/** Reads the comments that mark blocks. */
export function structureOf(text: string): Structure {
  const { blocks, stretches, faults }: Structure = { blocks: [], stretches: [], faults: [] };
  const open: Block[] = [];
  let [read, cut] = [0, 0];
  const cutAt = (end: number, isBlock: boolean): void => {
    if (end > cut) stretches.push({ text: text.slice(cut, end), isBlock });
    cut = end;
  };
  for (const { start, end, inside } of commentsIn(text)) {
    if (!MEANT_AS_DELIMITER.test(inside)) continue;
    const [, closes, name, json, isVoid] = DELIMITER.exec(inside) ?? [];
    if (!name) {
      const fix = `<!--${shorten(inside, 80)}--> is misspelt: write <!-- wp:name {"key":"value"} -->, with those spaces.`;
      faults.push({ kind: 'misspelt', fix });
      continue;
    }
    if (open.length > 0) open.at(-1)!.html += text.slice(read, start);
    else cutAt(start, false);
    read = end;
    if (closes) {
      const at = open.findLastIndex((block) => block.name === name);
      const fix = `<!-- /wp:${name} --> closes nothing: remove it, or open the block with <!-- wp:${name} -->.`;
      faults.push(...(at < 0 ? [{ kind: `unopened ${name}`, fix }] : open.splice(at).slice(1).map(unclosed)));
    } else {
      const settings = json ? parseJson(json) : {};
      const fix = `The settings of a ${name} block are not JSON: ${shorten(json ?? '', 80)}. Put keys and texts in double quotes.`;
      if (!isObject(settings)) faults.push({ kind: `settings ${name}`, fix });
      blocks.push({ name, settings: isObject(settings) ? settings : {}, html: '' });
      if (!isVoid) open.push(blocks.at(-1)!);
    }
    if (open.length === 0) cutAt(end, true);
  }
  cutAt(text.length, open.length > 0);
  return { blocks, stretches, faults: [...faults, ...open.map(unclosed)] };
}
