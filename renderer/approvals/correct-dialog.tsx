import { MultiSelect, NumberInput, Select, Switch, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Json } from '../../server/common/json.ts';
import type { ShownField } from '../../server/writes/model/change.ts';
import { Confirm } from '../components/confirm.tsx';
import { useCommonStrings } from '../components/strings.ts';
import { asList, asText, textsOf } from '../diff/values.ts';
import { DateEditor, isPickable } from './date-editor.tsx';
import { useApprovalStrings } from './strings.ts';
import { TextEditor } from './text-editor.tsx';

function isChoice({ names = {} }: ShownField): boolean {
  return Object.keys(names).length > 0;
}

export function canCorrect(field: ShownField, value: Json | undefined): boolean {
  if (field.type === 'file' || field.type === 'gallery') return false;
  return isChoice(field) || value === null || typeof value !== 'object';
}

interface EditorProps {
  field: ShownField;
  before?: Json;
  asked: Json;
  value: Json;
  onChange: (value: Json) => void;
}

function Editor({ field, before, asked, value, onChange }: EditorProps): ReactNode {
  const common = { label: field.label, 'data-autofocus': true };
  if (isChoice(field)) {
    const data = Object.entries(field.names ?? {}).map(([key, label]) => ({ value: key, label }));
    const holdsNumbers = asList(asked).every((item) => typeof item === 'number');
    const typed = (key: string): Json => (holdsNumbers && /^-?\d+$/.test(key) ? Number(key) : key);
    return Array.isArray(value) ? (
      <MultiSelect {...common} data={data} value={value.map(asText)} onChange={(keys) => onChange(keys.map(typed))} />
    ) : (
      <Select {...common} data={data} value={asText(value)} onChange={(key) => key !== null && onChange(typed(key))} />
    );
  }
  if (field.type === 'boolean') {
    const checked = /^(true|1)$/.test(asText(value));
    return <Switch {...common} checked={checked} onChange={() => onChange(!checked)} />;
  }
  if (field.type === 'number') return <NumberInput<number> {...common} value={asText(value)} onChange={onChange} />;
  if (field.type === 'date' && isPickable(asText(asked)))
    return <DateEditor label={field.label} asked={asText(asked)} value={asText(value)} onChange={onChange} />;
  if (field.type === 'date' || field.type === 'color') {
    return <TextInput {...common} dir="ltr" value={asText(value)} onChange={({ target }) => onChange(target.value)} />;
  }
  return <TextEditor label={field.label} texts={textsOf(field, before, asked)} onChange={onChange} />;
}

interface CorrectDialogProps extends Pick<EditorProps, 'field' | 'before' | 'asked'> {
  onSave: (value: Json) => void;
  onClose: () => void;
}

export function CorrectDialog({ field, before, asked, onSave, onClose }: CorrectDialogProps): ReactNode {
  const t = useApprovalStrings();
  const common = useCommonStrings();
  const [value, setValue] = useState(asked);
  return (
    <Confirm
      opened
      size={field.type === 'html' ? 'xl' : 'lg'}
      title={t('correctField', { label: field.label })}
      confirmLabel={common('save')}
      disabled={value === asked}
      onConfirm={() => onSave(value)}
      onClose={onClose}
    >
      <Editor field={field} before={before} asked={asked} value={value} onChange={setValue} />
      <Text size="xs" c="dimmed">
        {t('correctHint')}
      </Text>
    </Confirm>
  );
}
