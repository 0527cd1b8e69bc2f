const BYTES_OF_TYPE = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4];
const ENTRY_BYTES = 12;
const EXIF_DIRECTORY = 0x8769;
const GPS_DIRECTORY = 0x8825;
const THUMBNAIL_OFFSET = 0x0201;
const THUMBNAIL_LENGTH = 0x0202;
/** Maker notes and nested XMP, IPTC, Photoshop and DNG blocks, any of which may name a place. */
const OPAQUE_TAGS = new Set([0x927c, 0x02bc, 0x83bb, 0x8649, 0xc634]);

/**
 * Wipes the GPS directory, the maker notes and the thumbnail from an EXIF block, in place.
 * Answers false for a block too damaged to vouch for, which the caller drops.
 */
export function wipeExifLocation(block: Buffer): boolean {
  const tiff = block.toString('latin1', 0, 4) === 'Exif' ? block.subarray(6) : block;
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
  const little = tiff[0] === 0x49;
  const short = (at: number): number => view.getUint16(at, little);
  const long = (at: number): number => view.getUint32(at, little);
  const entriesOf = (directory: number): number[] =>
    Array.from({ length: short(directory) }, (_, index) => directory + 2 + index * ENTRY_BYTES);
  const endOf = (directory: number): number => directory + 2 + short(directory) * ENTRY_BYTES;
  // Values of a sound block never overlap, so wiping more than its length means that it is not one.
  let allowance = tiff.length;

  function wipe(start: number, length: number): void {
    if ((allowance -= length) < 0) throw new RangeError('Overlapping values');
    tiff.subarray(start, start + length).fill(0);
  }

  function wipeValue(entry: number): void {
    const length = (BYTES_OF_TYPE[short(entry + 2)] ?? 0) * long(entry + 4);
    if (length > 4) wipe(long(entry + 8), length);
  }

  function wipeDirectory(directory: number): void {
    if (directory === 0) return;
    const entries = entriesOf(directory);
    const [offset, length] = [THUMBNAIL_OFFSET, THUMBNAIL_LENGTH].map((tag) => entries.find((at) => short(at) === tag));
    if (offset && length) wipe(long(offset + 8), long(length + 8));
    entries.forEach(wipeValue);
    wipe(directory, endOf(directory) - directory);
  }

  function clean(directory: number): void {
    const end = endOf(directory);
    let kept = 0;
    for (const entry of entriesOf(directory)) {
      if (short(entry) === GPS_DIRECTORY) wipeDirectory(long(entry + 8));
      else if (OPAQUE_TAGS.has(short(entry))) wipeValue(entry);
      else tiff.copyWithin(directory + 2 + kept++ * ENTRY_BYTES, entry, entry + ENTRY_BYTES);
    }
    view.setUint16(directory, kept, little);
    tiff.subarray(endOf(directory), end + 4).fill(0);
  }

  try {
    if (short(2) !== 42) return false;
    const first = long(4);
    wipeDirectory(long(endOf(first)));
    const exif = entriesOf(first).find((entry) => short(entry) === EXIF_DIRECTORY);
    if (exif) clean(long(exif + 8));
    clean(first);
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}
