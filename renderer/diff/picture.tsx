import { Skeleton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { createContext, type ReactNode, use } from 'react';
import type { StagedFile } from '../../server/sites/contract/media-store.ts';
import type { RecordId } from '../../server/sites/contract/panel.ts';
import { api } from '../api/client.ts';
import { type PictureSource, useThumbnail } from '../api/thumbnails.ts';
import { useFormats } from '../i18n/format.ts';
import type { Fate } from './comparing/compare-lines.ts';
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

/** Only the server knows whether an id is of a file on the site, one that waits in the queue, or one that is gone. */
export function Picture({ siteId, id, name, fate }: PictureProps): ReactNode {
  const t = useDiffStrings();
  const { data: file } = useQuery(api.fileNamed.queryOptions({ siteId, id }));
  const source = file?.sha256 ? { sha256: file.sha256 } : file?.id === undefined ? undefined : { siteId, id: file.id };
  return <Figure source={source} caption={name ?? file?.name ?? (file ? t('unnamedFile') : '')} fate={fate} />;
}

/** The site whose media library the pictures inside a text are from. */
export const PicturesOf = createContext<number | undefined>(undefined);

export function InlinePicture({ id }: { id: number }): ReactNode {
  const siteId = use(PicturesOf);
  const { data } = useThumbnail(siteId === undefined ? undefined : { siteId, id });
  return data && <img src={data} alt="" />;
}

export function StagedPicture({ file }: { file: StagedFile }): ReactNode {
  const formats = useFormats();
  return (
    <Figure source={{ sha256: file.sha256 }} caption={`${file.name} · ${formats.bytes(file.bytes)}`} fate="added" />
  );
}
