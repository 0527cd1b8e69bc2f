import { Button, Divider, Group, NativeSelect, Radio, Select, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ImportChoices } from '../../../server/media/imports/journal/choices.ts';
import type { ImportView } from '../../../server/media/imports/progress.ts';
import type { Field } from '../../../server/sites/contract/panel.ts';
import { api } from '../../api/client.ts';
import { Name } from '../../components/name.tsx';
import { ProblemAlert } from '../../components/states.tsx';
import { TYPING_PAUSE_MS } from '../../components/lists/typing-pause.ts';
import { labelled } from '../../i18n/labels.ts';
import { useChoiceStrings } from './strings.ts';
import { scopeOf } from '../table/use-table.ts';

type Gallery = NonNullable<ImportChoices['gallery']>;
type Needed = Pick<Field, 'name' | 'label' | 'options'>;

/** A gallery as far as it has been chosen. */
export type GalleryDraft = Partial<Gallery> & { isExisting?: boolean };

/** The gallery's controls appear one after another, at the foot of a column that scrolls. */
function reveal(control: HTMLElement | null): void {
  control?.scrollIntoView({ block: 'center' });
}

export function completeGallery({
  panel,
  id,
  title,
  values = {},
  isExisting,
  ...rest
}: GalleryDraft): Gallery | undefined {
  if (!panel) return undefined;
  if (id !== undefined) return { ...rest, panel, id, title };
  const filled = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''));
  return title?.trim() && !isExisting ? { ...rest, panel, title, values: filled } : undefined;
}

interface ChoiceProps {
  view: ImportView;
  gallery: GalleryDraft;
  onChange: (gallery: GalleryDraft) => void;
}

function ExistingArticle({ view: { siteId }, gallery, onChange }: ChoiceProps): ReactNode {
  const t = useChoiceStrings();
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
        ref={reveal}
        label={t('article')}
        nothingFoundMessage={query.isFetching ? undefined : t('noArticle')}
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

function NewArticle({ view: { obstacle }, gallery, onChange }: ChoiceProps): ReactNode {
  const t = useChoiceStrings();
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

function OrderChoice({ view, gallery, onChange }: ChoiceProps): ReactNode {
  const t = useChoiceStrings();
  const forgetting = useMutation(api.imports.forgetArrangement.mutationOptions({ scope: scopeOf(view.id) }));
  const orders = view.sheet ? (['sheet', 'time', 'name'] as const) : (['time', 'name'] as const);
  if (view.isArranged) {
    return (
      <Group gap="xs" justify="space-between">
        <Text size="sm">{t('order.byHand')}</Text>
        <Button variant="default" size="compact-xs" onClick={() => forgetting.mutate({ id: view.id })}>
          {t('resetOrder')}
        </Button>
      </Group>
    );
  }
  return (
    <NativeSelect
      label={t('order')}
      value={gallery.order ?? orders[0]}
      // The first is the server's default, and so follows a sheet that is added or removed.
      onChange={({ target }) =>
        onChange({ ...gallery, order: orders.slice(1).find((order) => order === target.value) })
      }
      data={orders.map((value) => ({ value, label: t(`order.${value}`) }))}
    />
  );
}

/** Asks for the section, and for one of an article's galleries, only where there is a choice. */
function GalleryPlace(props: ChoiceProps & { panels: { name: string; title: string }[] }): ReactNode {
  const { view, gallery, panels, onChange } = props;
  const { panel, isExisting, order } = gallery;
  const t = useChoiceStrings();
  const fields = useQuery(
    api.imports.fields.queryOptions(panel ? { siteId: view.siteId, panel, galleryOnly: true } : skipToken),
  );
  const Article = isExisting ? ExistingArticle : NewArticle;
  // The server's last word may be about the panel that was chosen before.
  const current = view.choices.gallery?.panel === panel ? view : { ...view, obstacle: undefined };
  return (
    <>
      {panels.length > 1 && (
        <NativeSelect
          label={t('panel')}
          value={panel}
          onChange={({ target }) =>
            onChange({ panel: target.value, isExisting, order, title: isExisting ? undefined : gallery.title })
          }
          data={panels.map(({ name, title }) => ({ value: name, label: labelled(title) }))}
        />
      )}
      {fields.data?.length === 0 && (
        <Text size="xs" c="var(--mantine-color-error)">
          {t('noGalleryField')}
        </Text>
      )}
      {fields.data && fields.data.length > 1 && (
        <NativeSelect
          label={t('whichGallery')}
          value={gallery.field ?? ''}
          onChange={({ target }) => onChange({ ...gallery, field: target.value || undefined })}
          data={[
            { value: '', label: t('choose') },
            ...fields.data.map(({ name, label }) => ({ value: name, label: labelled(label) })),
          ]}
        />
      )}
      <ProblemAlert error={fields.error} onRetry={fields.refetch} />
      <Article key={panel} {...props} view={current} />
      <OrderChoice {...props} />
    </>
  );
}

interface GalleryChoiceProps {
  view: ImportView;
  gallery: GalleryDraft | undefined;
  onChange: (gallery: GalleryDraft | undefined) => void;
}

/** Nothing, on a site that has no place for a gallery. */
export function GalleryChoice({ view, gallery, onChange }: GalleryChoiceProps): ReactNode {
  const t = useChoiceStrings();
  const query = useQuery(api.imports.panels.queryOptions({ siteId: view.siteId, galleryOnly: true }));
  const panels = query.data;
  if (!panels?.[0]) return <ProblemAlert error={query.error} onRetry={query.refetch} />;
  const { panel = panels[0].name, field, order, isExisting } = gallery ?? {};
  const chosen = gallery ? (isExisting ? 'existing' : 'new') : 'none';
  return (
    <>
      <Divider color="var(--line)" />
      <Title order={2} fz="sm" id="import-gallery">
        {t('gallery')}
      </Title>
      <Stack role="radiogroup" aria-labelledby="import-gallery" gap="xs">
        {(['none', 'new', 'existing'] as const).map((kind) => (
          <Radio
            key={kind}
            name="gallery"
            label={t(`gallery.${kind}`)}
            checked={kind === chosen}
            onChange={() =>
              onChange(kind === 'none' ? undefined : { panel, field, order, isExisting: kind === 'existing' })
            }
          />
        ))}
      </Stack>
      {gallery && <GalleryPlace view={view} gallery={gallery} panels={panels} onChange={onChange} />}
    </>
  );
}
