import { Anchor, Input, Stack } from '@mantine/core';
import { type ReactNode, useRef, useState } from 'react';
import type { Json } from '../../server/common/json.ts';
import { type Document, readDocument, writeParts } from '../../server/text/documents/document.ts';
import { type DataValue, valuesIn } from '../diff/reading/data-values.ts';
import { placeOf } from '../diff/reading/read-parts.ts';
import { labelOfPlace } from '../i18n/labels.ts';
import { useEditorStrings } from './strings.ts';
import { TextEditor } from './text-editor.tsx';

const SHOWN_AT_ONCE = 20;

/** The words and links of a layout, but not its settings. */
export function editableIn(document: Document): DataValue[] {
  return valuesIn(document).filter(({ role }) => role === 'prose' || role === 'address');
}

interface DataEditorProps {
  initial: Json;
  base?: Json;
  onChange: (value: Json) => void;
}

/** A text box for each part that the change touches, and for the others on request. */
export function DataEditor({ initial, base, onChange }: DataEditorProps): ReactNode {
  const t = useEditorStrings();
  const [{ document, values, changed, earlier }] = useState(() => {
    const read = readDocument(initial, 'document');
    const before = new Map(valuesIn(readDocument(base, 'document')).map(({ path, text }) => [path, text]));
    const { touched = [], others = [] } = Object.groupBy(editableIn(read), ({ path, text }) =>
      before.get(path) === text ? 'others' : 'touched',
    );
    return { document: read, values: [...touched, ...others], changed: touched.length, earlier: before };
  });
  const [count, setCount] = useState(Math.min(changed || SHOWN_AT_ONCE, SHOWN_AT_ONCE));
  const [refused, setRefused] = useState<ReadonlySet<DataValue>>(new Set());
  const typed = useRef(new Map<DataValue, string>());

  function change(value: DataValue, text: string): void {
    const edits = new Map(typed.current).set(value, text);
    const written = writeParts(
      document,
      Array.from(edits, ([part, own]) => ({ part, text: own })),
    );
    setRefused((all) => all[written === undefined ? 'union' : 'difference'](new Set([value])));
    if (written === undefined) return;
    typed.current = edits;
    onChange(written);
  }
  return (
    <Stack gap="sm">
      {values.slice(0, count).map((value, index) => {
        const label = labelOfPlace(placeOf(value));
        return (
          <Input.Wrapper key={index} label={label} labelElement="div" error={refused.has(value) && t('cannotHold')}>
            <TextEditor
              label={label}
              initial={value.text}
              base={earlier.get(value.path) ?? ''}
              isHtml={value.isHtml === true}
              shape={/<\/p>/i.test(value.text) ? 'paragraphs' : value.text.includes('\n') ? 'lines' : 'line'}
              takesFocus={index === 0}
              onChange={(text) => change(value, text)}
            />
          </Input.Wrapper>
        );
      })}
      {count < values.length && (
        <Anchor component="button" type="button" size="xs" me="auto" onClick={() => setCount(count + SHOWN_AT_ONCE)}>
          {t('otherTexts', { count: values.length - count })}
        </Anchor>
      )}
    </Stack>
  );
}
