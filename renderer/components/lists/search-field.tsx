import { TextInput } from '@mantine/core';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import type { ReactNode } from 'react';

interface SearchFieldProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
}

/** In a row of filters, it takes the room that they leave. */
export function SearchField(props: SearchFieldProps): ReactNode {
  return (
    <TextInput
      type="search"
      flex="1 1 auto"
      maxLength={200}
      aria-label={props.label}
      placeholder={props.label}
      leftSection={<IconSearch size={16} />}
      value={props.value}
      onChange={({ target }) => props.onChange(target.value)}
    />
  );
}
