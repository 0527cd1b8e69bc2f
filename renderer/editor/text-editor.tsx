import { EditorView } from 'prosemirror-view';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import classes from './editor.module.css';
import { readManuscript } from './passages/read-manuscript.ts';
import type { Shape } from './passages/typing.ts';
import { startingState } from './passages/view.ts';
import { writeManuscript } from './passages/write-manuscript.ts';
import { useEditorStrings } from './strings.ts';
import { Toolbar } from './toolbar.tsx';

interface TextEditorProps {
  label: string;
  initial: string;
  base: string;
  isHtml: boolean;
  shape: Shape;
  takesFocus?: boolean;
  onChange: (text: string) => void;
}

/** A text as it looks, opened at the first passage that differs from `base`. It reads its props once. */
export function TextEditor({
  label,
  initial,
  base,
  isHtml,
  shape,
  takesFocus = true,
  onChange,
}: TextEditorProps): ReactNode {
  const t = useEditorStrings();
  const [{ text, start }] = useState(() => {
    const read = readManuscript(initial, isHtml, base);
    return { text: read, start: startingState(read, shape) };
  });
  const [state, setState] = useState(start);
  const page = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    const editor = new EditorView(page.current, {
      state: start,
      scrollMargin: 80,
      attributes: {
        role: 'textbox',
        'aria-label': label,
        'aria-multiline': String(shape !== 'line'),
        ...(takesFocus && { 'data-autofocus': '' }),
        tabindex: '0',
      },
      dispatchTransaction(transaction) {
        const before = editor.state;
        editor.updateState(before.apply(transaction));
        setState(editor.state);
        if (editor.state.doc !== before.doc) changed(writeManuscript(text, editor.state.doc));
      },
    });
    view.current = editor;
    if (takesFocus) editor.focus();
    editor.dispatch(editor.state.tr.scrollIntoView());
    return () => editor.destroy();
  }, [text, start, label, shape, takesFocus]);

  const names = { '--picture': JSON.stringify(t('picture')), '--embed': JSON.stringify(t('embed')) };
  return (
    <div className={classes.editor} style={names as Record<string, string>}>
      {isHtml && shape !== 'line' && (
        <Toolbar
          state={state}
          dispatch={(transaction) => {
            view.current?.dispatch(transaction);
            view.current?.focus();
          }}
        />
      )}
      <div ref={page} className={classes.page} />
    </div>
  );
}
