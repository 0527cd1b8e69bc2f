import type { Role } from '../role.ts';
import { roleInData } from './key-roles.ts';
import type { PartSink, Place } from './part.ts';
import type { Passage, Range } from './passage.ts';
import { readStyle } from './style.ts';

export type DataValue = { passage: Passage; isText: boolean } | { entries: [string, DataNode][]; isList: boolean };

/** JSON and PHP's serialised data are both read into this. `range` is where all of the value stands, without its key. */
export type DataNode = DataValue & { range: Range };

export const MAX_DATA_DEPTH = 256;

/** Keys that only wrap the value of the key above. */
const WRAPPERS = new Set(['value', 'raw', 'rendered']);

function textAt(node: DataNode, key: string): string | undefined {
  const found = 'entries' in node && !node.isList ? node.entries.find(([name]) => name === key)?.[1] : undefined;
  return found && 'passage' in found ? found.passage.text : undefined;
}

/** Hands each value to the sink, in the role that its key shows. `role` is that of the data as a whole. */
export function readData(root: DataNode, start: Place, role: Role | undefined, sink: PartSink): void {
  function visit(node: DataNode, place: Place, keys: string[], siblings: Set<string>): void {
    if ('passage' in node) {
      const found = roleInData({ keys, siblings, within: place.within, whole: role }, node.passage.text, node.isText);
      if (found === 'style') readStyle(node.passage, place, sink);
      else if (node.isText || found === 'document') sink.read(node.passage, place, found);
      else sink.add(node.passage, place, found);
      return;
    }
    const within =
      textAt(node, 'widgetType') ?? textAt(node, 'elType') ?? textAt(node, 'acf_fc_layout') ?? place.within;
    const names = node.isList ? siblings : new Set(node.entries.map(([key]) => key));
    const steps = new Set<string>();
    for (const [index, [key, inner]] of node.entries.entries()) {
      const id = node.isList ? (textAt(inner, 'id') ?? textAt(inner, '_id')) : undefined;
      const name = id
        ? `#${encodeURIComponent(id.toWellFormed())}`
        : key.replace(/[~/#]/g, (sign) => `~${'~/#'.indexOf(sign)}`);
      const step = steps.has(name) ? `${name}~~${index}` : name;
      steps.add(step);
      const inherits = node.isList || (WRAPPERS.has(key) && keys.length > 0);
      const next = { path: `${place.path}/${step}`, label: inherits ? place.label : key, within };
      visit(inner, next, inherits ? keys : [...keys.slice(-3), key], names);
    }
  }
  visit(root, start, [], new Set());
}
