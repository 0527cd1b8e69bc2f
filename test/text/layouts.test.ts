import { describe, expect, it } from 'vitest';
import { layoutChanges } from '../../renderer/diff/comparing/layout-changes.ts';
import { editLayout, type LayoutEdit } from '../../server/text/layouts/edits.ts';
import { allElements, outlineOf, readLayout } from '../../server/text/layouts/elements.ts';
import { container, layoutWith, widget } from '../plugins/behaviours/elementor.ts';
import { seededDice } from '../support/dice.ts';

const LAYOUT = JSON.stringify(layoutWith('us'));
const edited = (edits: LayoutEdit[], source = LAYOUT) => editLayout(source, edits, new Map());
const idsOf = (source: string) => allElements(readLayout(source)!).map(({ id }) => id);

describe('a layout', () => {
  it('keeps every byte that an edit does not touch', () => {
    const source = String.raw`[ {"id":"c","elType":"container","settings":{"gap":1.50,"2":1,"1":2},"elements":[{"id":"a","elType":"widget","widgetType":"button","settings":[]}]} ]`;
    expect(edited([{ element: 'a', set: { text: 'א"', link: '/a' } }], source)).toBe(
      source.replace('"settings":[]', String.raw`"settings":{"text":"\u05d0\"","link":{"url":"\/a"}}`),
    );
  });

  it('gives a copy, all inside it and its own styles new ids, also when copied twice', () => {
    const styled = JSON.stringify([
      container('c1', { ...widget('a1', 'e-heading', { classes: ['e-a1-f00'] }), styles: { 'e-a1-f00': {} } }),
    ]);
    const twice = edited(
      [
        { element: 'c1', duplicate: true },
        { element: 'c1', duplicate: true },
      ],
      styled,
    );
    expect(new Set(idsOf(twice)).size).toBe(6);
    expect(new Set(twice.match(/e-\w+-f00/g)).size).toBe(3);
  });

  it("reaches the items of a widget's list, and hides what a dynamic tag fills in", () => {
    const tabs = [{ _id: 'x', tab_title: 'Why?', tab_content: '<p>Because.</p>' }];
    const source = JSON.stringify([
      container(
        'c',
        widget('a', 'accordion', { tabs }),
        widget('b', 'heading', { title: 'Unseen', __dynamic__: { title: '[tag]' } }),
      ),
    ]);
    expect(outlineOf(readLayout(edited([{ element: 'a', set: { 'tabs.0.tab_title': 'How?' } }], source))!)).toEqual([
      {
        element: 'c',
        type: 'container',
        inside: [
          {
            element: 'a',
            type: 'accordion',
            settings: { 'tabs.0.tab_title': 'How?', 'tabs.0.tab_content': '<p>Because.</p>' },
          },
          { element: 'b', type: 'heading' },
        ],
      },
    ]);
    expect(() => edited([{ element: 'b', set: { title: 'New' } }], source)).toThrow('dynamic tag');
  });

  it.each<[LayoutEdit, string]>([
    [{ element: 'nope', remove: true }, 'no element'],
    [{ element: 'a100001', set: { titel: 'x' } }, 'It has: title, link.url'],
    [{ element: 'a100004', set: { link: 'javascript:go()' } }, 'takes an address'],
    [{ element: 'a100003', set: { image: -1001 } }, 'on the site already'],
    [{ element: 'a100001', after: 'c100002' }, 'outside every container'],
    [{ element: 'a100001', into: 'a100002' }, 'directly inside'],
    [{ element: 'c100001', before: 'a100002' }, 'itself'],
    [{ element: 'a100001', remove: true, duplicate: true }, 'remove alone'],
    [{ element: 'a100001' }, 'remove alone'],
  ])('refuses %j', (edit, reason) => {
    expect(() => edited([edit])).toThrow(reason);
  });

  it('loses no element to any run of moves', () => {
    const { pick } = seededDice(3);
    let source = LAYOUT;
    for (let round = 0; round < 500; round++) {
      const edit = { element: pick(idsOf(source)), [pick(['before', 'after', 'into'])]: pick(idsOf(source)) };
      try {
        source = edited([edit], source);
      } catch (error: any) {
        if (error.code !== 'invalid_layout_edit') throw error;
      }
      expect(idsOf(source).sort()).toEqual(idsOf(LAYOUT).sort());
    }
    expect(source).not.toBe(LAYOUT);
  });

  it('is compared by whole elements', () => {
    const after = edited([
      { element: 'a100004', duplicate: true, set: { text: 'Order' } },
      { element: 'a100002', into: 'c100002' },
      { element: 'a100005', remove: true },
    ]);
    expect(layoutChanges(LAYOUT, after)).toEqual([
      { deed: 'removed', kind: 'Heading', words: 'Footnote' },
      { deed: 'added', kind: 'Button', words: 'Order', after: { kind: 'Button', words: 'Book' } },
      { deed: 'moved', kind: 'Text editor', words: 'Call us today', after: { kind: 'Button', words: 'Order' } },
    ]);
  });
});
