import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFormats } from '../i18n/format.ts';

/** The year 0000 is MySQL's "no date", which a picker cannot show. */
const SITE_DATE = /^(?!0000)\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?$/;

export function isPickable(date: string): boolean {
  return SITE_DATE.test(date);
}

interface DateEditorProps {
  label: string;
  asked: string;
  value: string;
  onChange: (date: string) => void;
}

/** The browser's own picker, answering in the spelling that the site uses. A half-typed date changes nothing. */
export function DateEditor({ label, asked, value, onChange }: DateEditorProps): ReactNode {
  const formats = useFormats();
  const separator = asked[10];
  const spelt = (picked: string): string => `${picked}:00`.slice(0, asked.length).replace('T', separator ?? '');
  return (
    <TextInput
      label={label}
      // The picker may put the month first, whatever the language.
      description={formats.siteDate(value)}
      data-autofocus
      dir="ltr"
      type={separator ? 'datetime-local' : 'date'}
      step="any"
      defaultValue={asked.replace(' ', 'T')}
      onChange={({ target }) => onChange(isPickable(target.value) ? spelt(target.value) : asked)}
    />
  );
}
