import { NativeSelect } from '@mantine/core';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { ProblemAlert } from '../../components/states.tsx';
import { labelled } from '../../i18n/labels.ts';
import { useChoiceStrings } from './strings.ts';

/** With no field, the panel's likely one is taken. */
export type Place = { panel?: string; field?: string };

interface PlaceChoiceProps {
  siteId: number;
  place: Place;
  onChange: (place: Place) => void;
}

/** The panel and the field that take the files. */
export function PlaceChoice({ siteId, place: { panel, field }, onChange }: PlaceChoiceProps): ReactNode {
  const t = useChoiceStrings();
  const panels = useQuery(api.imports.panels.queryOptions({ siteId }));
  const fields = useQuery(api.imports.fields.queryOptions(panel ? { siteId, panel, galleryOnly: false } : skipToken));
  return (
    <>
      <NativeSelect
        label={t('panel')}
        value={panel ?? ''}
        onChange={({ target }) => onChange({ panel: target.value || undefined, field: undefined })}
        data={[
          { value: '', label: t('choose') },
          ...(panels.data ?? []).map(({ name, title }) => ({ value: name, label: labelled(title) })),
        ]}
      />
      {fields.data && fields.data.length > 1 && (
        <NativeSelect
          label={t('field')}
          value={field ?? ''}
          onChange={({ target }) => onChange({ panel, field: target.value || undefined })}
          data={[
            { value: '', label: t('automatic') },
            ...fields.data.map(({ name, label }) => ({ value: name, label: labelled(label) })),
          ]}
        />
      )}
      <ProblemAlert error={panels.error ?? fields.error} onRetry={panels.error ? panels.refetch : fields.refetch} />
    </>
  );
}
