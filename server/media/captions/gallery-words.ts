import { isRefusal } from '../../common/problem.ts';
import type { Mirrors } from '../../mirror/mirrors.ts';
import type { FileUse, MediaCaption } from '../../sites/contract/media-store.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Planner } from '../../writes/plan/planner.ts';

/** A file's new words. With `onlyOver`, a gallery that words the picture otherwise than that is left alone. */
export type Rewording = { words: MediaCaption; onlyOver?: MediaCaption };

function usesOf(mirrors: Mirrors, siteId: number, ids: string[]): Promise<FileUse[]> {
  return mirrors.ask(siteId, {}, async ({ files, records, references }) => {
    await records.index.update();
    return ids.flatMap((id) => files.get(id) ?? []).flatMap((item) => references.toFile(item));
  });
}

/**
 * A gallery in a text holds its own copy of each caption, and that is what readers see. Plans those copies anew, in
 * every record that the mirror knows to use the files. `rewordings` are by id.
 */
export async function planGalleryWords(
  mirrors: Mirrors,
  connection: Connection,
  planner: Planner,
  rewordings: Map<string, Rewording>,
  alsoIn: Pick<FileUse, 'panel' | 'id'>[] = [],
): Promise<void> {
  const galleries = connection.site.media.textGalleries;
  if (!galleries || rewordings.size === 0) return;
  const reworded = (text: string): string => {
    const due = [...rewordings].filter(
      ([id, { onlyOver }]) => !onlyOver || galleries.recaption(text, new Map([[id, onlyOver]])) === text,
    );
    return galleries.recaption(text, new Map(due.map(([id, { words }]) => [id, words])));
  };
  const uses = (await usesOf(mirrors, connection.id, [...rewordings.keys()])).filter(({ possible }) => !possible);
  for (const use of new Map([...alsoIn, ...uses].map((each) => [`${each.panel}#${each.id}`, each])).values()) {
    try {
      const panel = await connection.open({ panel: use.panel });
      const { values } = (await planner.view(panel, use.id)).record;
      const edits = [...fieldsOf(panel.schema).values()].flatMap(({ name, type }) => {
        const text = values[name];
        return type === 'html' && typeof text === 'string' && reworded(text) !== text ? [[name, reworded(text)]] : [];
      });
      if (edits.length > 0)
        await planner.update(panel.address, use.id, Object.fromEntries(edits), { origin: 'edited' });
    } catch (error) {
      // An article that this login may not change does not hold up the files' own words.
      if (!isRefusal(error)) throw error;
    }
  }
}
