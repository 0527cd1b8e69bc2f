import { Divider, Radio, Stack, Switch, Text, Title } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ImportChoices } from '../../../server/media/imports/journal/choices.ts';
import type { ImportView } from '../../../server/media/imports/progress.ts';
import { client } from '../../api/client.ts';
import { TYPING_PAUSE_MS } from '../../components/lists/typing-pause.ts';
import { useFormats } from '../../i18n/format.ts';
import classes from '../import.module.css';
import { useChoiceStrings } from './strings.ts';
import { GalleryChoice, type GalleryDraft } from './gallery-choice.tsx';
import { SheetChoice } from './sheet-choice.tsx';

export type Draft = Omit<ImportChoices, 'gallery'> & { gallery?: GalleryDraft };

interface OptionsProps {
  view: ImportView;
  draft: Draft;
  isMatching: boolean;
  setMatching: (isMatching: boolean) => void;
  onChange: (changes: Partial<Draft>) => void;
}

/** What each choice of size would send. */
function useWeights({ id, counts, bytes, choices }: ImportView): Partial<Record<Draft['webSize'], string>> {
  const t = useChoiceStrings();
  const formats = useFormats();
  const isKnown = counts.unexamined === 0 && counts.new > 0;
  // Weighing prepares some pictures, so it waits while files are being left out one after another.
  const [total] = useDebouncedValue(bytes.total, 2 * TYPING_PAUSE_MS);
  const { data } = useQuery({
    queryKey: ['weight', id, choices.webSize, bytes.total],
    queryFn: () => client.imports.weigh.query({ id }),
    enabled: isKnown && total === bytes.total,
    staleTime: Infinity,
  });
  const worded = (size: number | undefined): string =>
    isKnown && size !== undefined
      ? t(size === bytes.total ? 'toSend' : 'aboutToSend', { size: formats.bytes(size) })
      : '\u00A0';
  if (counts.unexamined + counts.new === 0) return {};
  return { [choices.webSize === 'oversized' ? 'oversized' : 'off']: worded(data?.whole), all: worded(data?.webSize) };
}

export function Options({ view, draft, onChange, ...matching }: OptionsProps): ReactNode {
  const t = useChoiceStrings();
  const weights = useWeights(view);
  const takesClips = draft.include?.includes('live_clips') ?? false;
  const heading = (key: 'pictures' | 'captions'): ReactNode => (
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
            description={weights[webSize]}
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
      {view.hasLiveClips && (
        <Switch
          label={t('liveClips')}
          checked={takesClips}
          onChange={({ target }) => onChange({ include: target.checked ? ['live_clips'] : undefined })}
        />
      )}
      <Divider color="var(--line)" />
      {heading('captions')}
      <SheetChoice view={view} sheet={draft.sheet} onChange={(sheet) => onChange({ sheet })} {...matching} />
      <GalleryChoice view={view} gallery={draft.gallery} onChange={(gallery) => onChange({ gallery })} />
    </div>
  );
}
