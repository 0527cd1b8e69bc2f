import { NativeSelect, SegmentedControl, Select, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ImportChoices } from '../../server/media/imports/journal/choices.ts';
import type { ImportView } from '../../server/media/imports/progress.ts';
import type { Field } from '../../server/sites/contract/panel.ts';
import { api } from '../api/client.ts';
import { Name } from '../components/name.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { TYPING_PAUSE_MS } from '../components/typing-pause.ts';
import { labelled } from '../i18n/labels.ts';
import { PlaceChoice } from './place.tsx';
import { useImportStrings } from './strings.ts';

type Gallery = NonNullable<ImportChoices['gallery']>;
type Needed = Pick<Field, 'name' | 'label' | 'options'>;

/** A gallery as far as it has been chosen. */
export type GalleryDraft = Partial<Gallery>;

/** The gallery's controls appear one after another, at the foot of a column that scrolls. */
function reveal(control: HTMLElement | null): void {
  control?.scrollIntoView({ block: 'center' });
}

export function completeGallery({ panel, id, title, values = {}, ...rest }: GalleryDraft): Gallery | undefined {
  if (!panel) return undefined;
  if (id !== undefined) return { ...rest, panel, id, title };
  const filled = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''));
  return title?.trim() ? { ...rest, panel, title, values: filled } : undefined;
}

interface ChoiceProps {
  view: ImportView;
  gallery: GalleryDraft;
  onChange: (gallery: GalleryDraft) => void;
}

function ExistingRecord({ view: { siteId }, gallery, onChange }: ChoiceProps): ReactNode {
  const t = useImportStrings();
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(typed === gallery.title ? '' : typed, TYPING_PAUSE_MS);
  const query = useQuery(
    api.imports.records.queryOptions({ siteId, panel: gallery.panel!, text }, { placeholderData: keepPreviousData }),
  );
  const chosen = gallery.id === undefined ? [] : [{ id: gallery.id, title: gallery.title ?? '' }];
  const records = [...chosen, ...(query.data ?? []).filter(({ id }) => id !== gallery.id)];
  return (
    <>
      <Select
        searchable
        maxLength={200}
        label={t('record')}
        nothingFoundMessage={query.isFetching ? undefined : t('noRecord')}
        filter={({ options }) => options}
        data={records.map(({ id, title }) => ({ value: String(id), label: title || String(id) }))}
        renderOption={({ option }) => (
          <span>
            <Name>{option.label}</Name> <small>({option.value})</small>
          </span>
        )}
        value={gallery.id === undefined ? null : String(gallery.id)}
        onSearchChange={setTyped}
        onChange={(value) => {
          const record = records.find(({ id }) => String(id) === value);
          onChange({ ...gallery, id: record?.id, title: record?.title || undefined });
        }}
      />
      <ProblemAlert error={query.error} onRetry={query.refetch} />
    </>
  );
}

function NewRecord({ view: { obstacle }, gallery, onChange }: ChoiceProps): ReactNode {
  const t = useImportStrings();
  // The server names only what is still missing, and a field must not vanish once it is filled.
  const [asked, setAsked] = useState<Needed[]>([]);
  const missing = obstacle?.code === 'gallery_needs_values' ? (obstacle.extra?.needed as unknown as Needed[]) : [];
  const unseen = missing.filter(({ name }) => !asked.some((known) => known.name === name));
  if (unseen.length > 0) setAsked([...asked, ...unseen]);
  const ask = ({ name, label, options }: Needed): ReactNode => {
    const value = String(gallery.values?.[name] ?? '');
    const set = (to: string | number): void => onChange({ ...gallery, values: { ...gallery.values, [name]: to } });
    return options ? (
      <NativeSelect
        key={name}
        ref={reveal}
        label={labelled(label)}
        value={value}
        onChange={({ target }) => set(options.find((option) => String(option.value) === target.value)?.value ?? '')}
        data={[
          { value: '', label: t('choose') },
          ...options
            .filter((option) => option.value !== '')
            .map((option) => ({ ...option, value: String(option.value) })),
        ]}
      />
    ) : (
      <TextInput
        key={name}
        ref={reveal}
        label={labelled(label)}
        value={value}
        onChange={({ target }) => set(target.value)}
      />
    );
  };
  return (
    <>
      <TextInput
        ref={reveal}
        maxLength={500}
        label={t('galleryTitle')}
        description={t('galleryTitleHint')}
        inputWrapperOrder={['label', 'input', 'description']}
        value={gallery.title ?? ''}
        onChange={({ target }) => onChange({ ...gallery, title: target.value })}
      />
      {asked.map(ask)}
    </>
  );
}

export function GalleryChoice(props: ChoiceProps): ReactNode {
  const { view, gallery, onChange } = props;
  const t = useImportStrings();
  const [record, setRecord] = useState<'galleryNew' | 'galleryExisting'>(
    gallery.id === undefined ? 'galleryNew' : 'galleryExisting',
  );
  const orders = view.sheet ? (['sheet', 'time', 'name'] as const) : (['time', 'name'] as const);
  const Record = record === 'galleryNew' ? NewRecord : ExistingRecord;
  // The server's last word may be about the panel that was chosen before.
  const current = view.choices.gallery?.panel === gallery.panel ? view : { ...view, obstacle: undefined };
  return (
    <>
      <PlaceChoice
        galleryOnly
        siteId={view.siteId}
        place={gallery}
        onChange={(place) =>
          onChange(
            place.panel === gallery.panel
              ? { ...gallery, ...place }
              : { ...place, order: gallery.order, title: record === 'galleryNew' ? gallery.title : undefined },
          )
        }
      />
      {gallery.panel && (
        <>
          <SegmentedControl
            size="xs"
            aria-label={t('galleryRecord')}
            value={record}
            onChange={(chosen) => {
              setRecord(chosen);
              onChange({ ...gallery, id: undefined, title: undefined, values: undefined });
            }}
            data={(['galleryNew', 'galleryExisting'] as const).map((value) => ({ value, label: t(value) }))}
          />
          <Record key={gallery.panel} {...props} view={current} />
          <NativeSelect
            label={t('order')}
            value={gallery.order ?? orders[0]}
            // The first is the server's default, and so follows a sheet that is added or removed.
            onChange={({ target }) =>
              onChange({ ...gallery, order: orders.slice(1).find((order) => order === target.value) })
            }
            data={orders.map((value) => ({ value, label: t(`order.${value}`) }))}
          />
        </>
      )}
    </>
  );
}
