import { chainCommands, joinBackward, joinForward, selectAll } from 'prosemirror-commands';
import { history, redo, undo } from 'prosemirror-history';
import { keymap } from 'prosemirror-keymap';
import type { Node } from 'prosemirror-model';
import { type Command, EditorState, Plugin, Selection } from 'prosemirror-state';
import { Decoration, DecorationSet, type EditorProps } from 'prosemirror-view';
import { directionOfText } from '../../i18n/direction.ts';
import type { Manuscript } from './schema.ts';
import { toggling } from './styling.ts';
import { breakText, deleting, keepsStructure, pasted, type Shape, withoutSelected } from './typing.ts';

function directions(doc: Node): DecorationSet {
  const decorations: Decoration[] = [];
  doc.descendants((node, at) => {
    const words = node.textContent;
    if (/\p{L}/u.test(words))
      decorations.push(Decoration.node(at, at + node.nodeSize, { dir: directionOfText(words) }));
    return false;
  });
  return DecorationSet.create(doc, decorations);
}

function endOfFirstChange(doc: Node): Selection {
  let end: number | undefined;
  doc.descendants((node, at) => {
    if (node.attrs.isChanged) end ??= at + node.nodeSize - 1;
    return false;
  });
  if (end !== undefined) return Selection.near(doc.resolve(end));
  return doc.childCount === 1 ? Selection.atEnd(doc) : Selection.atStart(doc);
}

export function startingState(text: Manuscript, shape: Shape): EditorState {
  const breaking =
    (into: Shape): Command =>
    (state, dispatch) => {
      if (shape !== 'line') dispatch?.(breakText(withoutSelected(state), text, into).scrollIntoView());
      return true;
    };
  const keys = keymap({
    Enter: breaking(shape),
    'Shift-Enter': breaking('lines'),
    Backspace: chainCommands(deleting(-1), joinBackward),
    Delete: chainCommands(deleting(1), joinForward),
    'Mod-a': selectAll,
    'Mod-z': undo,
    'Mod-y': redo,
    'Shift-Mod-z': redo,
    ...(text.isHtml && shape !== 'line' && { 'Mod-b': toggling('strong'), 'Mod-i': toggling('em') }),
  });
  const props: EditorProps = {
    decorations: ({ doc }) => directions(doc),
    handleTextInput(view, _from, _to, typed) {
      const { $from, $to } = view.state.selection;
      if ($from.sameParent($to) && keepsStructure(view.state.tr.deleteSelection()) && $from.depth > 0) return false;
      view.dispatch(withoutSelected(view.state).insertText(typed));
      return true;
    },
    handlePaste(view, { clipboardData }) {
      view.dispatch(pasted(view.state, clipboardData?.getData('text/plain') ?? '', text, shape).scrollIntoView());
      return true;
    },
    handleDrop: () => true,
  };
  return EditorState.create({
    doc: text.doc,
    selection: endOfFirstChange(text.doc),
    plugins: [history(), keys, new Plugin({ props, filterTransaction: keepsStructure })],
  });
}
