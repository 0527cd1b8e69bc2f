import { decodeHTML } from 'entities';
import { unescape } from 'node:querystring';
import { asObject, asText, type Json, type JsonObject } from '../../../common/json.ts';
import type { CaptionRecords, MediaCaption, MediaItem } from '../../contract/media-store.ts';
import { plainText } from '../text.ts';

export const MEDIA_ROUTE = '/wp/v2/media';
export const ITEM_FIELDS = `id,mime_type,source_url,media_details,title,description,caption,alt_text,modified_gmt`;

const asCount = (value: Json | undefined): number | undefined => Number(value) || undefined;

/** Other people's files are shown to an author only as rendered. */
function captionPart(value: Json | undefined): string | undefined {
  const { raw, rendered } = asObject(value);
  return (typeof raw === 'string' ? decodeHTML(raw) : plainText(rendered)) || undefined;
}

const TAG = /<(?=[a-z/!?])[^<>]*>?/gi;

/** WordPress takes these for HTML, and from an administrator it takes scripts too. Only the tags of `held` stay tags. */
function asHtml(text: string | undefined, held?: Json): string | undefined {
  const kept = new Map(Array.from(asText(held).matchAll(TAG), ([tag]) => [decodeHTML(tag), tag]));
  return text?.replaceAll(TAG, (tag) => (tag.endsWith('>') && kept.get(tag)) || `&lt;${tag.slice(1)}`);
}

/** The caption is what visitors see. */
export function toSiteFields(
  { title, description, alt }: MediaCaption,
  held: JsonObject = {},
): Record<string, string | undefined> {
  const caption = asHtml(description, held.caption);
  return { title: asHtml(title, held.title), caption, description: caption, alt_text: alt };
}

export const captionRecords: CaptionRecords = {
  address: { panel: 'media' },
  read: ({ values }) => ({
    title: decodeHTML(asText(values.title)),
    description: decodeHTML(asText(values.caption)),
    alt: asText(values.alt_text),
  }),
  write(caption, { values }) {
    const fields = toSiteFields(caption, values);
    // A Description that someone wrote apart from the caption is theirs.
    if (values.description !== values.caption) fields.description = undefined;
    return Object.fromEntries(
      Object.entries(fields).flatMap(([name, text]) => (text === undefined ? [] : [[name, text]])),
    );
  },
};

/** Describes the file as it was uploaded, which WordPress keeps beside a scaled or rotated copy. */
export function toMediaItem(item: JsonObject): MediaItem {
  const details = asObject(item.media_details);
  const served = asText(item.source_url);
  const original = asText(details.original_image);
  const url = original ? served.slice(0, served.lastIndexOf('/') + 1) + original : served;
  const sizes = asObject(details.sizes);
  const isImage = asText(item.mime_type).startsWith('image/');
  // As rendered, a description is mostly the picture's own markup.
  const descriptions = new Set([captionPart(item.caption), captionPart({ raw: asObject(item.description).raw })]);
  return {
    id: Number(item.id),
    name: unescape(url.slice(url.lastIndexOf('/') + 1).split('?')[0]!),
    mimeType: asText(item.mime_type),
    bytes: original ? undefined : asCount(details.filesize),
    width: asCount(details.width),
    height: asCount(details.height),
    url,
    thumbnailUrl: asText(asObject(sizes.medium ?? sizes.thumbnail).source_url) || (isImage ? served : undefined),
    pageUrl: asText(asObject(sizes.large).source_url) || undefined,
    modifiedAt: item.modified_gmt ? `${asText(item.modified_gmt)}Z` : undefined,
    title: captionPart(item.title),
    description: [...descriptions].filter(Boolean).join('\n') || undefined,
    alt: asText(item.alt_text) || undefined,
  };
}
