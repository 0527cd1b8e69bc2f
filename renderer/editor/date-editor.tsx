import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { splitTime } from '../../server/sites/contract/typed-time.ts';
import { useFormats } from '../i18n/format.ts';

/** The year 0000 is MySQL's "no date", which a picker cannot show. */
export function isPickable(date: string): boolean {
  return splitTime(date).day?.startsWith('0000') === false;
}

interface DateEditorProps {
  label: string;
  asked: string;
  value: string;
  onChange: (date: string) => void;
}

/** The browser's own picker, answering in the spelling that the site uses, and in its time zone. A half-typed date changes nothing. */
export function DateEditor({ label, asked, value, onChange }: DateEditorProps): ReactNode {
  const formats = useFormats();
  const onClock = asked.slice(0, 19).replace(/(?<=:\d\d)[Z+-].*/, '');
  const separator = onClock[10];
  const spelt = (picked: string): string => `${picked}:00`.slice(0, onClock.length).replace('T', separator ?? '');
  return (
    <TextInput
      label={label}
      // The picker may put the month first, whatever the language.
      description={formats.siteDate(value)}
      data-autofocus
      dir="ltr"
      type={separator ? 'datetime-local' : 'date'}
      step="any"
      defaultValue={onClock.replace(' ', 'T')}
      onChange={({ target }) => onChange(isPickable(target.value) ? spelt(target.value) : asked)}
    />
  );
}
