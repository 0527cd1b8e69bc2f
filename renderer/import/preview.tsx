import { Button, Card, Divider, Group, Progress, Radio, Stack, Switch, Text, Title } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ImportChoices } from '../../server/media/imports/journal/choices.ts';
import type { ImportView } from '../../server/media/imports/progress.ts';
import { api, client } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { TYPING_PAUSE_MS } from '../components/typing-pause.ts';
import { useFormats } from '../i18n/format.ts';
import { FileLists, type ListName } from './file-lists.tsx';
import { completeGallery, GalleryChoice, type GalleryDraft } from './gallery-choice.tsx';
import classes from './import.module.css';
import { Notices } from './notices.tsx';
import { SheetChoice } from './sheet-choice.tsx';
import { useImportStrings } from './strings.ts';

type Draft = Omit<ImportChoices, 'gallery'> & { gallery?: GalleryDraft };

function choicesOf(draft: Draft): ImportChoices {
  return { ...draft, gallery: draft.gallery && completeGallery(draft.gallery) };
}

function Options({
  view,
  draft,
  onChange,
}: {
  view: ImportView;
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}): ReactNode {
  const t = useImportStrings();
  const heading = (key: 'pictures' | 'captions' | 'gallery'): ReactNode => (
    <Title order={2} fz="sm" id={`import-${key}`}>
      {t(key)}
    </Title>
  );
  return (
    <div className={classes.options}>
      <div>
        {heading('pictures')}
        <Text size="xs" c="dimmed">
          {t('webSizeHint')}
        </Text>
      </div>
      <Stack role="radiogroup" aria-labelledby="import-pictures" gap="xs">
        {(['off', 'oversized', 'all'] as const).map((webSize) => (
          <Radio
            key={webSize}
            name="webSize"
            label={t(`webSize.${webSize}`)}
            checked={draft.webSize === webSize}
            onChange={() => onChange({ webSize })}
          />
        ))}
      </Stack>
      <Switch
        mt={4}
        label={t('removeLocation')}
        description={t(draft.keepLocation ? 'locationKept' : 'locationRemoved')}
        checked={!draft.keepLocation}
        onChange={({ target }) => onChange({ keepLocation: !target.checked })}
      />
      <Divider color="var(--line)" />
      {heading('captions')}
      <SheetChoice view={view} sheet={draft.sheet} onChange={(sheet) => onChange({ sheet })} />
      <Divider color="var(--line)" />
      {heading('gallery')}
      <Switch
        label={t('useGallery')}
        checked={draft.gallery !== undefined}
        onChange={({ target }) => onChange({ gallery: target.checked ? {} : undefined })}
      />
      {draft.gallery && (
        <GalleryChoice view={view} gallery={draft.gallery} onChange={(gallery) => onChange({ gallery })} />
      )}
    </div>
  );
}

function Summary({ view: { counts, bytes } }: { view: ImportView }): ReactNode {
  const t = useImportStrings();
  const formats = useFormats();
  const done = counts.total - counts.unexamined;
  const outcome =
    counts.new > 0 ? t('toUpload', { count: counts.new, size: formats.bytes(bytes.total) }) : t('nothingNew');
  return (
    <>
      <Text size="sm" fw={600}>
        {counts.unexamined > 0 ? t('examining', { done, total: counts.total }) : outcome}
      </Text>
      {counts.unexamined > 0 && <Progress size="xs" aria-label={t('progress')} value={(100 * done) / counts.total} />}
    </>
  );
}

/** An import before it starts: what will happen to each file, beside the choices that decide it. */
export function Preview({ view }: { view: ImportView }): ReactNode {
  const t = useImportStrings();
  const [, navigate] = useLocation();
  const { id, counts } = view;
  const [list, setList] = useState<ListName>('all');
  const [draft, setDraft] = useState<Draft>(view.choices);
  // One after another, so that earlier choices cannot overtake later ones, or the start.
  const scope = { id: `import ${id}` };
  const configure = useMutation(api.imports.configure.mutationOptions({ scope }));
  const configureSoon = useDebouncedCallback((next: Draft) => configure.mutate({ id, choices: choicesOf(next) }), {
    delay: TYPING_PAUSE_MS,
    flushOnUnmount: true,
  });
  const change = (changes: Partial<Draft>): void => {
    setDraft({ ...draft, ...changes });
    configureSoon({ ...draft, ...changes });
  };
  const start = useMutation({
    scope,
    async mutationFn() {
      // What starts is what the screen shows, even if the last change has not been sent, or failed.
      await client.imports.configure.mutate({ id, choices: choicesOf(draft) });
      await client.imports.start.mutate({ id });
      await reload(['imports']);
    },
  });
  const discard = useMutation(api.imports.cancel.mutationOptions({ scope, onSuccess: () => navigate('/import') }));
  const isGalleryOpen = draft.gallery && !completeGallery(draft.gallery);
  const hasWork =
    counts.new + counts.unexamined > 0 || (counts.duplicates > 0 && Boolean(draft.gallery ?? draft.sheet));

  return (
    <div className={classes.preview}>
      <Stack gap="xs" style={{ overflowY: 'auto' }}>
        <Notices view={view} onList={setList} onWebSize={() => change({ webSize: 'oversized' })} />
        <FileLists view={view} list={list} onList={setList} />
      </Stack>
      <Card padding={0}>
        <Options view={view} draft={draft} onChange={(changes) => start.isPending || change(changes)} />
        <Stack gap="xs" p="md" style={{ borderTop: '1px solid var(--line)' }}>
          <Summary view={view} />
          {isGalleryOpen && (
            <Text size="xs" c="dimmed">
              {t('galleryIncomplete')}
            </Text>
          )}
          <Group gap="xs">
            <Button
              flex={1}
              loading={start.isPending}
              disabled={!hasWork || isGalleryOpen || view.obstacle !== undefined}
              onClick={() => {
                configureSoon.cancel();
                start.mutate();
              }}
            >
              {t('start')}
            </Button>
            <Button
              variant="default"
              disabled={start.isPending}
              onClick={() => {
                configureSoon.cancel();
                discard.mutate({ id });
              }}
            >
              {t('discard')}
            </Button>
          </Group>
        </Stack>
      </Card>
    </div>
  );
}
