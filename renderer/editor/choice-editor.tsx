import { type ComboboxItem, MultiSelect, Select } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Json } from '../../server/common/json.ts';
import type { ShownField } from '../../server/writes/model/change.ts';
import { api } from '../api/client.ts';
import { ProblemAlert } from '../components/states.tsx';
import { TYPING_PAUSE_MS } from '../components/lists/typing-pause.ts';
import { asList, asText } from '../diff/values.ts';
import { labelled } from '../i18n/labels.ts';
import { useEditorStrings } from './strings.ts';

/** The field of a change whose choices are wanted. */
export interface ChoiceSource {
  change: number;
  name: string;
}

interface ChoiceEditorProps {
  field: ShownField;
  initial: Json;
  choices: ChoiceSource;
  onChange: (value: Json) => void;
}

type Choice = ComboboxItem & { stored: Json };

/** All of a field's options, or the records that it may name. Those are searched on the site, since they may be many. */
export function ChoiceEditor({ field, initial, choices, onChange }: ChoiceEditorProps): ReactNode {
  const t = useEditorStrings();
  const isMultiple = field.multiple === true || Array.isArray(initial);
  const choiceOf = (stored: Json, label?: string): Choice => ({
    stored,
    value: asText(stored),
    label: field.type === 'reference' && stored === 0 ? t('none') : (label ?? t('unnamed')),
  });
  const [chosen, setChosen] = useState(() => asList(initial).map((id) => choiceOf(id, field.names?.[asText(id)])));
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(!isMultiple && typed === chosen[0]?.label ? '' : typed, TYPING_PAUSE_MS);
  const found = useQuery(api.choices.queryOptions({ ...choices, text }, { placeholderData: keepPreviousData }));
  const offered = (found.data ?? Object.entries(field.names ?? {}).map(([value, label]) => ({ value, label }))).map(
    ({ value, label }) => choiceOf(value, field.type === 'select' ? labelled(label) : label),
  );
  const known = new Map([...offered, ...chosen].map((choice) => [choice.value, choice]));

  function choose(keys: string[]): void {
    const picked = keys.map((key) => known.get(key)!);
    setChosen(picked);
    onChange(isMultiple ? picked.map(({ stored }) => stored) : picked[0]!.stored);
  }
  const common = {
    label: field.label,
    'data-autofocus': true,
    data: [...known.values()].map(({ value, label }) => ({ value, label })),
    searchable: true,
    limit: 200,
    placeholder: t('search'),
    nothingFoundMessage: found.isFetching ? undefined : t('noChoice'),
    searchValue: typed,
    onSearchChange: setTyped,
  };
  return (
    <>
      {isMultiple ? (
        <MultiSelect {...common} value={chosen.map(({ value }) => value)} onChange={choose} />
      ) : (
        <Select
          {...common}
          allowDeselect={false}
          value={chosen[0]?.value ?? null}
          onChange={(key) => key !== null && choose([key])}
        />
      )}
      <ProblemAlert error={found.error} onRetry={found.refetch} />
    </>
  );
}
