import { TextInput } from '@mantine/core';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import type { ReactNode } from 'react';

/** Takes the room that a row of filters leaves. */
export function SearchField(props: { label: string; value: string; onChange: (text: string) => void }): ReactNode {
  return (
    <TextInput
      type="search"
      flex="1 1 220px"
      maxLength={200}
      aria-label={props.label}
      placeholder={props.label}
      leftSection={<IconSearch size={16} />}
      value={props.value}
      onChange={({ target }) => props.onChange(target.value)}
    />
  );
}
