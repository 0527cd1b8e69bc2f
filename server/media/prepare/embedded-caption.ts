import { DOMParser, onErrorStopParsing } from '@xmldom/xmldom';
import { escapeUTF8 } from 'entities';
import ExifReader from 'exifreader';
import { isAscii } from 'node:buffer';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import { GIBBERISH, likelyEncoding } from '../text.ts';

type Tag = { value?: unknown; description?: unknown };
type Tags = Record<string, Tag | Tag[] | undefined>;

export type Embedded = { caption: MediaCaption; takenAt?: string; hasCoordinates: boolean; isPartlyUnclear: boolean };

/** What cameras write where nobody typed a caption. */
const CAMERA_FILLER = /^(.{0,30}digital (still )?camera|sony dsc|default|dcim[\\/].*|oplus_\d+|_?cuva)$/i;

const IPTC_TEXTS = [
  'Keywords',
  'By-line',
  'Copyright Notice',
  'Credit',
  'Object Name',
  'Headline',
  'Caption/Abstract',
] as const;

function xmpTexts(tag: Tag | Tag[] | undefined): string[] {
  const value = [tag].flat()[0]?.value;
  return (Array.isArray(value) ? (value as Tag[]).map((item) => item.value) : [value]).filter(
    (text) => typeof text === 'string',
  );
}

function valuesOf(tag: Tag | Tag[] | undefined): (string | Buffer)[] {
  return [tag ?? []].flat().map(({ value }) => {
    if (!Array.isArray(value)) return '';
    return typeof value[0] === 'string' ? value.join(' ') : Buffer.from(value as number[]);
  });
}

/** IPTC holds bytes in whatever encoding the photographer's computer used, which one keyword is too short to show. */
async function decoderFor(iptc: Tags): Promise<TextDecoder> {
  const values = IPTC_TEXTS.flatMap((name) => valuesOf(iptc[name])).filter((value) => typeof value !== 'string');
  const bytes = Buffer.concat(values.flatMap((value) => [value, Buffer.from('\n')]));
  return new TextDecoder(isAscii(bytes) ? undefined : await likelyEncoding(bytes));
}

export function withoutFiller(texts: string[]): string[] {
  return texts.map((text) => text.replaceAll('\0', '').trim()).filter((text) => text && !CAMERA_FILLER.test(text));
}

function firstFilled(...sources: string[][]): string[] {
  return sources.map(withoutFiller).find((texts) => texts.length > 0) ?? [];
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
  const decoder = await decoderFor(iptc);
  const textsOf = (tag: Tags[string]): string[] =>
    valuesOf(tag).map((value) => (typeof value === 'string' ? value : decoder.decode(value)));
  let isPartlyUnclear = false;
  function read(inXmp: string, inIptc?: (typeof IPTC_TEXTS)[number], inExif = ''): string[] {
    const sure = firstFilled(xmpTexts(xmp[inXmp]), decoder.encoding === 'utf-8' ? textsOf(iptc[inIptc ?? '']) : []);
    if (sure.length > 0) return sure;
    const guessed = firstFilled(textsOf(iptc[inIptc ?? '']), textsOf(exif[inExif]));
    const isUnclear = guessed.some((text) => GIBBERISH.test(text));
    isPartlyUnclear ||= isUnclear;
    return isUnclear ? [] : guessed;
  }

  const keywords = read('subject', 'Keywords');
  const creators = read('creator', 'By-line', 'Artist');
  const owners = [
    read('rights', 'Copyright Notice', 'Copyright')[0],
    creators.join(', '),
    read('Credit', 'Credit')[0],
  ].filter((owner): owner is string => Boolean(owner));
  const caption = {
    title: read('title', 'Object Name')[0] ?? read('Headline', 'Headline')[0],
    description: read('description', 'Caption/Abstract', 'ImageDescription')[0],
    alt: read('AltTextAccessibility')[0],
    tags: keywords.length > 0 ? keywords : undefined,
    copyright: owners.filter((owner, at) => !owners.slice(0, at).join().includes(owner)).join(' / ') || undefined,
  };
  const [time = ''] = firstFilled(
    textsOf(exif.DateTimeOriginal),
    xmpTexts(xmp.DateTimeOriginal),
    xmpTexts(xmp.DateCreated),
  );
  const taken = /^([12]\d{3})[:-](\d\d)[:-](\d\d)[ T]?([\d:]{0,8})/.exec(time);
  return {
    caption: Object.fromEntries(Object.entries(caption).filter(([, part]) => part !== undefined)),
    takenAt: taken ? `${taken[1]}-${taken[2]}-${taken[3]}T${taken[4]}` : undefined,
    hasCoordinates: Boolean(exif.GPSLatitude ?? xmp.GPSLatitude ?? xmp.City ?? iptc.City),
    isPartlyUnclear,
  };
}
