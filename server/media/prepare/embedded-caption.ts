import { DOMParser, onErrorStopParsing } from '@xmldom/xmldom';
import { escapeUTF8 } from 'entities';
import ExifReader from 'exifreader';
import type { MediaCaption } from '../../sites/media-store.ts';
import { decodeText } from '../text.ts';

type Tag = { value?: unknown; description?: unknown };
type Tags = Record<string, Tag | Tag[] | undefined>;

export type Embedded = { caption: MediaCaption; takenAt?: string; hasCoordinates: boolean };

/** What cameras write where nobody typed a caption. */
const CAMERA_FILLER = /^(.{0,30}digital (still )?camera|sony dsc|default|dcim[\\/].*|oplus_\d+|_?cuva)$/i;

function xmpTexts(tag: Tag | Tag[] | undefined): string[] {
  const value = [tag].flat()[0]?.value;
  return (Array.isArray(value) ? (value as Tag[]).map((item) => item.value) : [value]).filter(
    (text) => typeof text === 'string',
  );
}

/** IPTC and EXIF hold bytes in whatever encoding the photographer's computer used. */
function byteTexts(tag: Tag | Tag[] | undefined): Promise<string[]> {
  return Promise.all(
    [tag ?? []].flat().map(async ({ value }) => {
      if (!Array.isArray(value)) return '';
      if (typeof value[0] === 'string') return value.join(' ');
      const bytes = Buffer.from(value as number[]);
      return bytes.every((byte) => byte < 0x80) ? bytes.toString() : decodeText(bytes);
    }),
  );
}

function firstFilled(...sources: string[][]): string[] {
  const filled = sources.map((texts) =>
    texts.map((text) => text.replaceAll('\0', '').trim()).filter((text) => text && !CAMERA_FILLER.test(text)),
  );
  return filled.find((texts) => texts.length > 0) ?? [];
}

/** For a picture whose own metadata does not survive conversion. */
export function captionAsXmp({ title, description, tags, copyright }: MediaCaption): string {
  const property = (name: string, list: string, texts: (string | undefined)[]): string => {
    const language = list === 'Alt' ? ' xml:lang="x-default"' : '';
    const items = texts.map((text) => (text ? `<rdf:li${language}>${escapeUTF8(text)}</rdf:li>` : '')).join('');
    return items && `<dc:${name}><rdf:${list}>${items}</rdf:${list}></dc:${name}>`;
  };
  return [
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">',
    property('title', 'Alt', [title]),
    property('description', 'Alt', [description]),
    property('subject', 'Bag', tags ?? []),
    property('rights', 'Alt', [copyright]),
    '</rdf:Description></rdf:RDF></x:xmpmeta>',
  ].join('');
}

export async function readEmbedded(image: Buffer): Promise<Embedded> {
  const domParser = new DOMParser({ onError: onErrorStopParsing });
  // A photo whose metadata cannot be read is still a photo.
  const tags = await Promise.try(() => ExifReader.load(image, { expanded: true, async: true, domParser })).catch(
    () => undefined,
  );
  const [xmp = {}, iptc = {}, exif = {}] = [tags?.xmp, tags?.iptc, tags?.exif] as (Tags | undefined)[];
  const read = async (inXmp: string, inIptc: string, inExif = ''): Promise<string[]> =>
    firstFilled(xmpTexts(xmp[inXmp]), await byteTexts(iptc[inIptc]), await byteTexts(exif[inExif]));

  const keywords = await read('subject', 'Keywords');
  const creators = await read('creator', 'By-line', 'Artist');
  const owners = [
    (await read('rights', 'Copyright Notice', 'Copyright'))[0],
    creators.join(', '),
    (await read('Credit', 'Credit'))[0],
  ].filter((owner): owner is string => Boolean(owner));
  const caption = {
    title: (await read('title', 'Object Name'))[0] ?? (await read('Headline', 'Headline'))[0],
    description: (await read('description', 'Caption/Abstract', 'ImageDescription'))[0],
    alt: (await read('AltTextAccessibility', ''))[0],
    tags: keywords.length > 0 ? keywords : undefined,
    copyright: owners.filter((owner, at) => !owners.slice(0, at).join().includes(owner)).join(' / ') || undefined,
  };
  const [time = ''] = firstFilled(await byteTexts(exif.DateTimeOriginal), xmpTexts(xmp.DateCreated));
  const taken = /^([12]\d{3})[:-](\d\d)[:-](\d\d)[ T]?([\d:]{0,8})/.exec(time);
  return {
    caption: Object.fromEntries(Object.entries(caption).filter(([, part]) => part !== undefined)),
    takenAt: taken ? `${taken[1]}-${taken[2]}-${taken[3]}T${taken[4]}` : undefined,
    hasCoordinates: Boolean(exif.GPSLatitude ?? xmp.GPSLatitude ?? xmp.City ?? iptc.City),
  };
}
