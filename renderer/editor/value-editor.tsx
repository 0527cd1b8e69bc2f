import { NumberInput, Switch, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Json } from '../../server/common/json.ts';
import { readDocument } from '../../server/text/documents/document.ts';
import type { ShownField } from '../../server/writes/model/change.ts';
import { asText, holdsHtml, isData } from '../diff/values.ts';
import { ChoiceEditor, type ChoiceSource } from './choice-editor.tsx';
import { DataEditor, editableIn } from './data-editor.tsx';
import { DateEditor, isPickable } from './date-editor.tsx';
import { TextEditor } from './text-editor.tsx';

function isChoice({ type, names = {} }: ShownField): boolean {
  return type === 'select' || type === 'reference' || Object.keys(names).length > 0;
}

export function canEdit(field: ShownField, value: Json | undefined): boolean {
  if (field.type === 'file' || field.type === 'gallery') return false;
  return isChoice(field) || !isData(value) || editableIn(readDocument(value, 'document')).length > 0;
}

export interface ValueEditorProps {
  field: ShownField;
  /** The whole value, or any passage of a text. It is read once. */
  initial: Json;
  /** The value before the change. A long text opens where the two first differ. */
  base?: Json;
  choices: ChoiceSource;
  onChange: (value: Json) => void;
}

/** The control that suits a field. */
export function ValueEditor({ field, initial, base, choices, onChange }: ValueEditorProps): ReactNode {
  const [value, setValue] = useState(initial);
  const change = (typed: Json): void => {
    setValue(typed);
    onChange(typed);
  };
  const common = { label: field.label, 'data-autofocus': true };
  if (isChoice(field)) return <ChoiceEditor field={field} initial={initial} choices={choices} onChange={onChange} />;
  if (field.type === 'boolean') {
    const checked = /^(true|1)$/.test(asText(value));
    return <Switch {...common} checked={checked} onChange={() => change(!checked)} />;
  }
  if (field.type === 'number') return <NumberInput<number> {...common} value={asText(value)} onChange={change} />;
  if (field.type === 'date' && isPickable(asText(initial)))
    return <DateEditor label={field.label} asked={asText(initial)} value={asText(value)} onChange={change} />;
  if (field.type === 'date' || field.type === 'color')
    return <TextInput {...common} dir="ltr" value={asText(value)} onChange={({ target }) => change(target.value)} />;

  if (isData(initial)) return <DataEditor initial={initial} base={base} onChange={onChange} />;
  const [text, before, isHtml] = [asText(initial), asText(base), holdsHtml(field)];
  const shape = field.type === 'html' ? 'paragraphs' : (text + before).includes('\n') ? 'lines' : 'line';
  return (
    <TextEditor label={field.label} initial={text} base={before} isHtml={isHtml} shape={shape} onChange={onChange} />
  );
}
