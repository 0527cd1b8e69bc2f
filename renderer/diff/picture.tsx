import { Skeleton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { StagedFile } from '../../server/sites/media-store.ts';
import type { RecordId } from '../../server/sites/panel.ts';
import { api } from '../api/client.ts';
import { useFormats } from '../i18n/format.ts';
import type { Fate } from './compare-lines.ts';
import classes from './diff.module.css';
import { useDiffStrings } from './strings.ts';

interface FigureProps {
  thumbnail: { data?: string | null; isLoading: boolean };
  caption: string;
  fate: Fate;
}

function Figure({ thumbnail, caption, fate }: FigureProps): ReactNode {
  const t = useDiffStrings();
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
  const thumbnail = useQuery(api.library.thumbnail.queryOptions({ siteId, id }, { enabled: !(Number(id) < 0) }));
  return (
    <Figure thumbnail={thumbnail} caption={name ?? (Number(id) < 0 ? t('newFile') : t('file', { id }))} fate={fate} />
  );
}

export function StagedPicture({ file }: { file: StagedFile }): ReactNode {
  const formats = useFormats();
  const thumbnail = useQuery(api.library.stagedThumbnail.queryOptions({ sha256: file.sha256 }));
  return <Figure thumbnail={thumbnail} caption={`${file.name} · ${formats.bytes(file.bytes)}`} fate="added" />;
}
