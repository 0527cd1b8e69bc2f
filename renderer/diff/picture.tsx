import { Skeleton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { StagedFile } from '../../server/sites/contract/media-store.ts';
import type { RecordId } from '../../server/sites/contract/panel.ts';
import { type PictureSource, useThumbnail } from '../api/thumbnails.ts';
import { useFormats } from '../i18n/format.ts';
import type { Fate } from './compare-lines.ts';
import { useDiffStrings } from './strings.ts';
import classes from './diff.module.css';

interface FigureProps {
  source: PictureSource | undefined;
  caption: string;
  fate: Fate;
}

function Figure({ source, caption, fate }: FigureProps): ReactNode {
  const t = useDiffStrings();
  const thumbnail = useThumbnail(source);
  const alt = { same: '', removed: t('before'), added: t('after') }[fate];
  return (
    <figure className={classes.picture} data-fate={fate}>
      {thumbnail.data ? (
        <img src={thumbnail.data} alt={alt} />
      ) : thumbnail.isLoading ? (
        <Skeleton h={112} radius={0} />
      ) : (
        <div>{t('noPreview')}</div>
      )}
      <figcaption title={caption}>
        <bdi>{caption}</bdi>
      </figcaption>
    </figure>
  );
}

interface PictureProps {
  siteId: number;
  id: RecordId;
  name?: string;
  fate: Fate;
}

export function Picture({ siteId, id, name, fate }: PictureProps): ReactNode {
  const t = useDiffStrings();
  const isQueued = Number(id) < 0;
  const caption = name ?? (isQueued ? t('newFile') : t('file', { id }));
  return <Figure source={isQueued ? undefined : { siteId, id }} caption={caption} fate={fate} />;
}

export function StagedPicture({ file }: { file: StagedFile }): ReactNode {
  const formats = useFormats();
  return (
    <Figure source={{ sha256: file.sha256 }} caption={`${file.name} · ${formats.bytes(file.bytes)}`} fate="added" />
  );
}
