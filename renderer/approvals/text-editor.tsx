import { type ReactNode, useMemo, useRef } from 'react';
import { focusOnArrival } from '../components/focus.ts';
import { Loading } from '../components/states.tsx';
import type { Row } from '../diff/compare-lines.ts';
import type { Texts } from '../diff/compare.ts';
import diffClasses from '../diff/diff.module.css';
import { textOf } from '../diff/lines.ts';
import { directionOf, Pieces } from '../diff/pieces.tsx';
import { FoldedRows } from '../diff/rows.tsx';
import { useComparison } from '../diff/use-comparison.ts';
import { passageOf, type Typed, withTyped } from './passages.ts';
import { useApprovalStrings } from './strings.ts';
import classes from './text-editor.module.css';

const BLANK: Row = { block: 'p', fate: 'added', pieces: [] };
/** Empty lines and WordPress's block comments, which stay as they are and would only be in the way. */
const SCAFFOLDING = /^\s*(<!-- \/?wp:[\w/-]+ -->\s*)?$/;

interface TextEditorProps {
  label: string;
  texts: Texts;
  onChange: (text: string) => void;
}

function isScaffolding({ pieces }: Row): boolean {
  return SCAFFOLDING.test(textOf(pieces));
}

function isTypable(row: Row): boolean {
  return row.fate !== 'removed' && !isScaffolding(row);
}

function Passages({ rows, label, onChange }: Omit<TextEditorProps, 'texts'> & { rows: Row[] }): ReactNode {
  const t = useApprovalStrings();
  const passages = useMemo(() => rows.map(passageOf), [rows]);
  const typed = useRef<Typed>({});
  const firstWords = passages.map(({ runs }) => runs.findIndex(({ look }) => !look.markup));
  const firstChange = rows.findIndex(
    (row, at) => row === BLANK || (row.fate !== 'same' && isTypable(row) && firstWords[at]! >= 0),
  );
  const shown = useMemo(
    () => rows.flatMap((row, at) => (row === BLANK || !isScaffolding(row) ? { ...row, at } : [])),
    [rows],
  );

  function draw({ at, ...row }: Row & { at: number }): ReactNode {
    if (row.fate === 'removed')
      return (
        <div className={classes.passage} dir={directionOf(row.pieces)}>
          <Pieces pieces={row.pieces} />
        </div>
      );
    const { runs } = passages[at]!;
    return (
      <div
        className={classes.passage}
        dir={row.pieces.length === 0 ? undefined : directionOf(row.pieces)}
        data-fate={row.fate}
      >
        {runs.map(({ text, look }, run) => {
          const isFirst = at === firstChange && run === firstWords[at];
          return (
            // React never draws over what was typed, since the text that it knows does not change.
            <span
              key={run}
              ref={isFirst ? focusOnArrival : undefined}
              // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- a textarea cannot flow within a line
              role="textbox"
              tabIndex={0}
              aria-multiline
              aria-label={look.markup ? t('tag') : label}
              data-autofocus={isFirst || undefined}
              className={look.markup ? classes.tag : undefined}
              dir={look.markup ? 'ltr' : undefined}
              spellCheck={!look.markup}
              contentEditable="plaintext-only"
              suppressContentEditableWarning
              onInput={({ currentTarget }) => {
                (typed.current[at] ??= {})[run] = currentTarget.textContent;
                onChange(withTyped(passages, typed.current));
              }}
            >
              {text}
            </span>
          );
        })}
      </div>
    );
  }
  return <FoldedRows rows={shown} draw={draw} />;
}

/**
 * Opens at the changed passages. Words and tags are typed in apart, so that each keeps its own direction in a Hebrew
 * line and no slip of a key breaks a tag.
 */
export function TextEditor({ texts, ...editing }: TextEditorProps): ReactNode {
  const source = useComparison(texts)?.source;
  const rows = useMemo(() => (source?.some(isTypable) === false ? [...source, BLANK] : source), [source]);
  return (
    <fieldset className={`${diffClasses.field} ${classes.editor}`} aria-label={editing.label}>
      {rows ? <Passages rows={rows} {...editing} /> : <Loading />}
    </fieldset>
  );
}
