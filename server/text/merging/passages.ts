import type { Versions } from './regions.ts';

/** A person's word on a passage: one side's version, the two combined, or their own. */
export type Choice = 'ours' | 'theirs' | 'combined' | { text: string };

/** A paragraph, or a value, that both sides changed. */
export interface Passage extends Versions<string> {
  /** Follows from its three versions, so a choice holds only for what was shown. */
  id: string;
  /** A `value` is the JSON of a whole field. `data` is a piece of JSON or serialised data, which only a side can give. */
  kind: 'text' | 'value' | 'data';
  /** Both sides' changes, where they are to different words. Where they are not, `ours` holds those of theirs that are. */
  combined?: string;
  /** What stands for it in the merged value. Absent while it clashes and nobody has chosen; theirs stands there until then. */
  choice?: Choice;
}

export interface Choosing {
  /** What a person chose for a passage, by its id. */
  choose?: (id: string) => Choice | undefined;
  /** For the passages that clash and have no choice. */
  keep?: 'ours' | 'theirs';
}

/** Two FNV-1a lanes: a name, and no defence. */
function digest(text: string): string {
  let [low, high] = [0x811c9dc5, 0x1505];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}

/** Collects the passages of one merge, and resolves each as a person chose. */
export class Passages {
  readonly all: Passage[] = [];
  /** False once both sides are found to have touched one paragraph, though they may agree on it. */
  areApart = true;
  readonly #choosing: Choosing;
  readonly #twins = new Map<string, number>();

  constructor(choosing: Choosing) {
    this.#choosing = choosing;
  }

  /** Answers the text to put in its place. A person's own text counts only if it `fits` there. */
  resolve(
    found: Omit<Passage, 'id' | 'choice'>,
    fits: (text: string) => boolean = () => found.kind === 'text',
  ): string {
    this.areApart = false;
    if (found.ours === found.theirs) return found.theirs;
    const name = digest(JSON.stringify([found.base, found.ours, found.theirs]));
    this.#twins.set(name, (this.#twins.get(name) ?? 0) + 1);
    const id = `${name}.${this.#twins.get(name)}`;
    const { choose, keep } = this.#choosing;
    const choice = choose?.(id) ?? 'combined';
    const text = typeof choice === 'string' ? found[choice] : fits(choice.text) ? choice.text : undefined;
    this.all.push({ ...found, id, choice: text === undefined ? keep : choice });
    return text ?? found[keep ?? 'theirs'];
  }
}
