import { Button, Group, Loader, Progress, Text, ThemeIcon } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import IconCloudUpload from '@tabler/icons-react/icons/IconCloudUpload';
import IconFolderOpen from '@tabler/icons-react/icons/IconFolderOpen';
import { useMutation } from '@tanstack/react-query';
import { type ChangeEvent, type ReactNode, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import type { ProblemData } from '../../server/common/problem.ts';
import { client } from '../api/client.ts';
import { notifyCaution } from '../components/notify.tsx';
import type { ChosenSite } from '../components/site-choice.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { useCommonStrings } from '../components/strings.ts';
import { type Chosen, copyFiles, droppedFiles, nativePaths } from './hand-over.ts';
import classes from './import.module.css';
import { useImportStrings } from './strings.ts';

const NAMES_LISTED = 10;
const NO_FILES: ProblemData = {
  code: 'no_files',
  error: 'There are no files in what you chose. Choose another folder.',
};

export function DropArea({ site }: { site: ChosenSite }): ReactNode {
  const t = useImportStrings();
  const common = useCommonStrings();
  const [, navigate] = useLocation();
  const [isOver, setOver] = useState(false);
  const [copying, setCopying] = useState<{ done: number; total: number; stop: AbortController }>();
  const filesInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);

  async function copy(chosen: Chosen[]): Promise<string[]> {
    const job = { done: 0, total: chosen.length, stop: new AbortController() };
    setCopying(job);
    const { paths, leftOut } = await copyFiles(chosen, {
      looseFolder: t('looseFiles'),
      signal: job.stop.signal,
      onProgress: (done) => setCopying((now) => now && { ...now, done }),
    }).finally(() => setCopying(undefined));
    if (leftOut.length > 0)
      notifyCaution(t('leftOut', { count: leftOut.length, names: leftOut.slice(0, NAMES_LISTED).join(', ') }));
    return paths;
  }
  const create = useMutation({
    meta: { showsOwnError: true },
    async mutationFn(source: string[] | Promise<Chosen[]>) {
      const paths = Array.isArray(source) ? source : await copy(await source);
      if (paths.length === 0) throw NO_FILES;
      return client.imports.create.mutate({ siteId: site.id, paths });
    },
  });
  const begin = (source: string[] | Promise<Chosen[]>): void =>
    create.mutate(source, { onSuccess: ({ id }) => navigate(`/import/${id}`) });

  // The whole window takes a drop: one that missed the box would make the browser open the file.
  useWindowEvent('dragover', (event) => {
    event.preventDefault();
    setOver(Boolean(event.dataTransfer?.types.includes('Files')));
  });
  useWindowEvent('dragleave', ({ relatedTarget }) => relatedTarget || setOver(false));
  useWindowEvent('drop', (event) => {
    event.preventDefault();
    setOver(false);
    const transfer = event.dataTransfer;
    if (transfer?.files.length && !create.isPending) begin(nativePaths([...transfer.files]) ?? droppedFiles(transfer));
  });
  const onPicked = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const files = [...(target.files ?? [])];
    target.value = '';
    begin(
      nativePaths(files) ??
        Promise.resolve(files.map((file) => ({ name: file.webkitRelativePath || file.name, file }))),
    );
  };
  async function chooseFolder(): Promise<void> {
    if (!window.paneldesk) return folderInput.current?.click();
    const folder = await window.paneldesk.chooseFolder(t('chooseFolder'));
    if (folder) begin([folder]);
  }

  const working = copying ? (
    <>
      <Text size="sm">{t('reading', { done: copying.done, total: copying.total })}</Text>
      <Progress w={320} aria-label={t('progress')} value={(100 * copying.done) / copying.total} />
      <Button variant="default" mt="sm" onClick={() => copying.stop.abort()}>
        {common('cancel')}
      </Button>
    </>
  ) : (
    <>
      <Loader size="sm" />
      <Text component="output" size="sm">
        {t('listing')}
      </Text>
    </>
  );
  return (
    <>
      <div className={classes.dropArea} data-over={isOver || undefined}>
        {create.isPending ? (
          working
        ) : (
          <>
            <ThemeIcon variant="light" size={56} radius="xl">
              <IconCloudUpload size={30} stroke={1.5} aria-hidden />
            </ThemeIcon>
            <Text fw={650} fz="lg" mt={4}>
              {t('drop')}
            </Text>
            <Text size="sm" c="dimmed">
              {t('dropHint', { site: site.name })}
            </Text>
            <Group gap="xs" mt="sm">
              <Button leftSection={<IconFolderOpen size={16} />} onClick={() => void chooseFolder()}>
                {t('chooseFolder')}
              </Button>
              <Button variant="default" onClick={() => filesInput.current?.click()}>
                {t('chooseFiles')}
              </Button>
            </Group>
          </>
        )}
        <input ref={filesInput} hidden type="file" multiple onChange={onPicked} />
        <input ref={folderInput} hidden type="file" {...{ webkitdirectory: '' }} onChange={onPicked} />
      </div>
      {create.error?.name !== 'AbortError' && <ProblemAlert error={create.error} />}
    </>
  );
}
