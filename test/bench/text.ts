import assert from 'node:assert/strict';
import { readDocument } from '../../server/text/documents/document.ts';
import { replaceIn } from '../../server/text/replacing/replace.ts';
import { Replacement } from '../../server/text/replacing/replacement.ts';
import type { Bench } from './bench.ts';
import { alternate, milliseconds } from './figures.ts';
import { article } from './seeds.ts';

function layout(bytes: number) {
  const settings = {
    title: 'The old boatyard',
    title_color: '#fff',
    editor: '<p>Benches stand in the <b>shade</b>.</p>',
  };
  const widget = (id: number) => ({ id: id.toString(16), elType: 'widget', widgetType: 'heading', settings });
  return JSON.stringify(Array.from({ length: bytes / JSON.stringify(widget(0)).length }, (_, id) => widget(id)));
}

/** Reading one value and replacing a word that stands all through it, with no site. */
export async function text({ report }: Bench) {
  const replacement = new Replacement('boatyard', 'harbour');
  for (const [kind, make] of Object.entries({ 'An article': article, 'A JSON layout': layout })) {
    for (const kilobytes of [5, 500, 5000]) {
      const value = make(kilobytes * 1000);
      const replace = () => assert.ok(replaceIn(readDocument(value, 'document'), replacement)?.changed);
      const { values } = await alternate({ rounds: 5, warmUp: 1 }, { values: () => milliseconds(replace) });
      report.figure({ work: `${kind} of ${kilobytes} KB: read, and replace a word throughout`, unit: 'ms', values });
    }
  }
}
