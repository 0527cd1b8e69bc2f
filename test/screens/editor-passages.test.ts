import * as fc from 'fast-check';
import { type EditorState, TextSelection } from 'prosemirror-state';
import { describe, expect, it } from 'vitest';
import { readManuscript } from '../../renderer/editor/passages/read-manuscript.ts';
import { addressFrom, linked, linkPlace, toggling } from '../../renderer/editor/passages/styling.ts';
import { pasted } from '../../renderer/editor/passages/typing.ts';
import { startingState } from '../../renderer/editor/passages/view.ts';
import { writeManuscript } from '../../renderer/editor/passages/write-manuscript.ts';
import { paragraph } from '../support/blocks.ts';

/** Opens a text with the selection between its two ¦ marks, or the caret at its one. */
function opened(marked: string) {
  const places: number[] = [];
  readManuscript(marked, true).doc.descendants((node, at) => {
    for (const { index } of node.text?.matchAll(/¦/g) ?? []) places.push(at + index - places.length);
  });
  const text = readManuscript(marked.replaceAll('¦', ''), true);
  const start = startingState(text, 'paragraphs');
  const state = start.apply(start.tr.setSelection(TextSelection.create(start.doc, places[0]!, places[1])));
  return { text, state, written: (after: EditorState) => writeManuscript(text, after.doc) };
}

function typed(marked: string, words: string) {
  const { text, state, written } = opened(marked);
  return written(state.apply(pasted(state, words, text, 'paragraphs')));
}

describe('a text under correction', () => {
  const words = ['a', 'ב', ' ', '\u00A0', '\u200F', '\r', '\n', '\r\n', '\n\n', '😀', '&nbsp;', '&#8217;', '& ', '< '];
  const tags = [
    '<p>',
    '</p>',
    '<li>',
    '</li>',
    '<td>',
    '<b>',
    '</b>',
    '<A HREF=x>',
    '</a >',
    '<br />',
    '<img src=">">',
  ];
  const others = [
    '<!-- wp:paragraph -->',
    '<!-- /wp:paragraph -->',
    '<!--more-->',
    '<script>',
    '</script>',
    '[gallery]',
  ];
  const markup = fc.string({ size: 'medium', unit: fc.constantFrom(...words, ...tags, ...others) });

  it('is written back byte for byte, whatever it holds', async () => {
    const anything = fc.oneof(
      markup,
      fc.string({ unit: fc.constantFrom(...'<>/!-?[]&;#"= ap\n'.split('')), size: 'medium' }),
    );
    await fc.assert(
      fc.property(anything, fc.boolean(), (source, isHtml) => {
        const text = readManuscript(source, isHtml);
        expect(writeManuscript(text, text.doc)).toBe(source);
      }),
      { seed: 7, numRuns: 1500 },
    );
  });

  it('gains only what is typed, wherever that is', async () => {
    await fc.assert(
      fc.property(markup, fc.boolean(), fc.nat(), (source, isHtml, pick) => {
        const text = readManuscript(source, isHtml);
        const state = startingState(text, 'lines');
        const { from } = TextSelection.near(state.doc.resolve(pick % state.doc.content.size));
        fc.pre(state.doc.resolve(from).parent.attrs.origin !== null);
        const parts = writeManuscript(text, state.tr.insertText('§', from).doc).split('§');
        expect([parts.length, parts.join('')]).toEqual([2, source]);
      }),
      { seed: 8, numRuns: 1500 },
    );
  });

  it.each([
    ['blocks', paragraph('One¦'), `${paragraph('One')}\n\n${paragraph('Two')}`],
    ['Classic', 'Zero\r\n\r\nOne¦', 'Zero\r\n\r\nOne\r\n\r\nTwo'],
    ['bare text of any site', 'One¦', 'One\n\n<p>Two</p>'],
    ['HTML', '<p class="lead">One¦</p>', '<p class="lead">One</p>\n<p class="lead">Two</p>'],
    ['a paragraph with an id', '<p id="top">One¦</p>', '<p id="top">One</p>\n<p>Two</p>'],
    ['a heading', '<h2>One¦</h2>', '<h2>One</h2>\n<p>Two</p>'],
    ['a list', '<ul><li>One¦</li></ul>', '<ul><li>One</li>\n<li>Two</li></ul>'],
    ['a cell', '<table><tr><td>One¦</td></tr></table>', '<table><tr><td>One<br>Two</td></tr></table>'],
  ])('starts a new paragraph in the manner of %s', (_, marked, expected) => {
    expect(typed(marked, '\nTwo')).toBe(expected);
  });

  it('types into a block of its own where the blocks hold no words', () => {
    const text = readManuscript('<!-- wp:latest-posts /-->', true);
    const { doc } = startingState(text, 'paragraphs').tr.insertText('One');
    expect(writeManuscript(text, doc)).toBe(`<!-- wp:latest-posts /-->\n\n${paragraph('One')}`);
  });

  it('keeps typed text as text, also after a bare < or &', () => {
    expect(typed('<p>¦.</p>', '<dana@example.com> x<y &amp;')).toBe(
      '<p>&lt;dana@example.com&gt; x&lt;y &amp;amp;.</p>',
    );
    expect(typed('<p>x <¦ & z</p>', 'y')).toBe('<p>x &lt;y & z</p>');
    expect(typed('<p>R&¦ z</p>', 'amp;')).toBe('<p>R&amp;amp; z</p>');
  });

  it('takes a deleted paragraph’s own tags with it, and no other markup', () => {
    expect(typed([paragraph('One¦'), paragraph('Two¦'), paragraph('Three')].join('\n\n'), '')).toBe(
      `${paragraph('One')}\n\n${paragraph('Three')}`,
    );
    expect(typed('<p>A ¦<b>bold¦ word</b></p>', '')).toBe('<p>A <b> word</b></p>');
    expect(typed('<div>On¦e <img src="a.jpg"> [gallery]</div><hr><div>T¦wo</div>', '')).toBe(
      '<div>On<img src="a.jpg">[gallery]</div><hr><div>wo</div>',
    );
  });

  it('sets and removes bold, and changes a link’s address alone', () => {
    const bold = opened('<p>¦One¦ <B>two</B></p>');
    toggling('strong')(bold.state, (done) => (bold.state = bold.state.apply(done)));
    expect(bold.written(bold.state)).toBe('<p><strong>One</strong> <B>two</B></p>');

    const { state, written } = opened("<p><a rel=me href='/old'>O¦ne <i>two</i></a></p>");
    const relinked = (address?: string) => written(state.apply(linked(state, linkPlace(state)!, address)));
    expect(relinked('/new?a&b"')).toBe('<p><a rel=me href="/new?a&amp;b&quot;">One <i>two</i></a></p>');
    expect(relinked()).toBe('<p>One <i>two</i></p>');
    expect(['example.com/a', 'dana@example.com', 'javascript:alert(1)', 'words'].map(addressFrom)).toEqual([
      'https://example.com/a',
      'mailto:dana@example.com',
      undefined,
      undefined,
    ]);
  });
});
