const SAME_EXTENSION: Record<string, string> = { jpeg: 'jpg', tiff: 'tif' };

export function extensionOf(name: string): string {
  const extension = /\.([a-z\d]+)$/i.exec(name)?.[1]?.toLowerCase() ?? '';
  return SAME_EXTENSION[extension] ?? extension;
}
