const MAX_STEM_BYTES = 180;
const DOCUMENT_EXTENSION = /\.(docx?|xlsx?|pptx?|ppsx|od[tsp]|rtf|[ct]sv)$/i;
const MEDIA_EXTENSION =
  /\.(jpe?g|jfif|png|gif|webp|avif|hei[cf]|tiff?|bmp|svg|pdf|mp[34]|m4[av]|mov|webm|mkv|avi|wav|og[agv]|opus|flac|aac|3gp|wmv|mpe?g)$/i;

export function hasMediaExtension(name: string): boolean {
  return MEDIA_EXTENSION.test(name);
}

/** Only a known extension is taken off, so that "Party 12.5.2026" keeps its year. */
export function stemOf(name: string): string {
  return name.replace(hasMediaExtension(name) ? MEDIA_EXTENSION : DOCUMENT_EXTENSION, '');
}

export function lastPart(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? '';
}

/** Composed, with the extension of what the file really is, and with nothing that a header or a path would misread. */
export function uploadName(name: string, extension: string): string {
  const stem = stemOf(lastPart(name).toWellFormed().normalize('NFC'))
    .replace(/[\p{Cc}\p{Cf}]/gu, '')
    .replace(/"/g, '״')
    .replace(/[<>:|?*;]/g, '-')
    .replace(/^[.\s]+/, '');
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_STEM_BYTES));
  return `${stem.slice(0, read).trim() || 'file'}.${extension}`;
}
