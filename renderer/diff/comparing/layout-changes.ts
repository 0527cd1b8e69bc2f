import { diffArrays } from 'diff';
import { asText } from '../../../server/common/json.ts';
import { shorten } from '../../../server/common/text.ts';
import {
  allElements,
  type Element,
  looksLikeLayout,
  readLayout,
  settingsOf,
} from '../../../server/text/layouts/elements.ts';
import { textOf } from '../reading/lines.ts';
import { worded } from '../names.ts';
import { readHtml } from '../reading/read-html.ts';

/** An element of a layout goes by its kind and its first words. */
export type ElementName = { kind: string; words: string };

/** What happens to a whole element. `after` is the one that it then follows, unless it comes first. */
export type LayoutChange = ElementName & { deed: 'added' | 'removed' | 'moved'; after?: ElementName };

const NAME_LENGTH = 50;

function nameOf(element: Element): ElementName {
  const texts = allElements([element]).values().flatMap(settingsOf);
  const first = texts.find(({ role, value }) => (role === 'prose' || role === 'document') && value !== '');
  const words = textOf(readHtml(asText(first?.value)).lines[0]?.runs ?? []);
  return { kind: worded(element.type.replace(/^e-/, '')), words: shorten(words, NAME_LENGTH) };
}

function elementsIn(source: string): Element[] | undefined {
  if (/^\s*(\[\s*\])?\s*$/.test(source)) return [];
  return looksLikeLayout(source) ? readLayout(source) : undefined;
}

/** The elements that are added, removed or moved. Those inside one go with it. */
export function layoutChanges(before: string, after: string): LayoutChange[] {
  const [oldTop, newTop] = [elementsIn(before), elementsIn(after)];
  if (!oldTop || !newTop) return [];
  const byId = (top: Element[]): Map<string, Element> =>
    new Map(allElements(top).map((element) => [element.id, element]));
  const [old, now] = [byId(oldTop), byId(newTop)];
  const staysInParent = ({ id }: Element): boolean =>
    old.has(id) && now.has(id) && old.get(id)!.parent?.id === now.get(id)!.parent?.id;

  function changesAmong(siblings: Element[], earlier: Element[] = []): LayoutChange[] {
    const [from, to] = [earlier, siblings].map((list) => list.filter(staysInParent).map(({ id }) => id));
    const inPlace = new Set(
      diffArrays(from!, to!).flatMap(({ added, removed, value }) => (added || removed ? [] : value)),
    );
    return siblings.flatMap((element, at) => {
      const was = old.get(element.id);
      const isWithParent = !was && element.parent && !old.has(element.parent.id);
      const inside = changesAmong(element.children, was?.children);
      if (inPlace.has(element.id) || isWithParent) return inside;
      const previous = siblings[at - 1];
      return [{ deed: was ? 'moved' : 'added', ...nameOf(element), after: previous && nameOf(previous) }, ...inside];
    });
  }
  const removed = [...old.values()].filter(({ id, parent }) => !now.has(id) && (!parent || now.has(parent.id)));
  return [
    ...removed.map((element): LayoutChange => Object.assign(nameOf(element), { deed: 'removed' as const })),
    ...changesAmong(newTop, oldTop),
  ];
}
