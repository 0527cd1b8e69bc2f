import { Button, Card, Group, Progress, Stack, Text } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ImportChoices } from '../../server/media/imports/journal/choices.ts';
import type { ImportView } from '../../server/media/imports/progress.ts';
import { api, client } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { TYPING_PAUSE_MS } from '../components/lists/typing-pause.ts';
import { useFormats } from '../i18n/format.ts';
import { FileLists, type ListName } from './file-lists.tsx';
import { completeGallery } from './choices/gallery-choice.tsx';
import { type Draft, Options } from './choices/options.tsx';
import { SheetNotice } from './choices/sheet-notice.tsx';
import classes from './import.module.css';
import { Notices } from './notices.tsx';
import { useImportStrings } from './strings.ts';
import { scopeOf } from './table/use-table.ts';

function choicesOf(draft: Draft): ImportChoices {
  return { ...draft, gallery: draft.gallery && completeGallery(draft.gallery) };
}

function Summary({ view: { counts, bytes } }: { view: ImportView }): ReactNode {
  const t = useImportStrings();
  const formats = useFormats();
  const done = counts.total - counts.unexamined;
  const outcome =
    counts.new > 0
      ? t('toUpload', { count: counts.new, size: formats.bytes(bytes.total).replace(' ', '\u00A0') })
      : t('nothingNew');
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
  const [list, setList] = useState<ListName>('table');
  const [draft, setDraft] = useState<Draft>(() => {
    const { gallery } = view.choices;
    return { ...view.choices, gallery: gallery && { ...gallery, isExisting: gallery.id !== undefined } };
  });
  const [isMatching, setMatching] = useState(false);
  const scope = scopeOf(id);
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
  const hasWork = counts.new + counts.unexamined + counts.duplicates > 0;

  return (
    <div className={classes.preview}>
      <Stack gap="xs" style={{ overflowY: 'auto' }}>
        <Notices view={view} onList={setList} onWebSize={() => change({ webSize: 'oversized' })}>
          <SheetNotice
            view={view}
            sheet={draft.sheet}
            onChange={(sheet) => change({ sheet })}
            onMatch={() => setMatching(true)}
          />
        </Notices>
        <FileLists view={view} list={list} onList={setList} />
      </Stack>
      <Card padding={0}>
        <Options
          view={view}
          draft={draft}
          isMatching={isMatching}
          setMatching={setMatching}
          onChange={(changes) => start.isPending || change(changes)}
        />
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
