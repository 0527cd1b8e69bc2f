const DATASET_MARK = 0x1c;
/** Content location code and name, city, sub-location, state, country code and name, and the preview picture. */
const PLACE_DATASETS = new Set([26, 27, 90, 92, 95, 100, 101, 202]);
const IPTC_RESOURCE = 0x0404;
/** Thumbnails, and Photoshop's copies of the EXIF and XMP. */
const OPAQUE_RESOURCES = new Set([0x0409, 0x040c, 0x0422, 0x0423, 0x0424]);

function datasetsWithoutPlaces(iptc: Buffer): Buffer {
  const kept: Buffer[] = [];
  let at = 0;
  while (iptc[at] === DATASET_MARK && at + 5 <= iptc.length) {
    const end = at + 5 + iptc.readUInt16BE(at + 3);
    if (iptc[at + 1] !== 2 || !PLACE_DATASETS.has(iptc.readUInt8(at + 2))) kept.push(iptc.subarray(at, end));
    at = end;
  }
  const rest = iptc.subarray(at);
  return Buffer.concat(rest.some(Boolean) ? kept : [...kept, rest]);
}

/** Takes bare IPTC datasets, or the Photoshop resources that usually wrap them. What cannot be parsed is left out. */
export function withoutIptcLocation(block: Buffer): Buffer {
  if (block[0] === DATASET_MARK) return datasetsWithoutPlaces(block);
  let at = block.toString('latin1', 0, 14) === 'Photoshop 3.0\0' ? 14 : 0;
  const kept = [block.subarray(0, at)];
  while (block.toString('latin1', at, at + 4) === '8BIM' && at + 12 <= block.length) {
    const id = block.readUInt16BE(at + 4);
    const sizeAt = at + 6 + ((block.readUInt8(at + 6) + 2) & ~1);
    if (sizeAt + 4 > block.length) break;
    const size = block.readUInt32BE(sizeAt);
    const end = sizeAt + 4 + size + (size % 2);
    if (id === IPTC_RESOURCE) {
      const datasets = datasetsWithoutPlaces(block.subarray(sizeAt + 4, sizeAt + 4 + size));
      const newSize = Buffer.alloc(4);
      newSize.writeUInt32BE(datasets.length);
      kept.push(block.subarray(at, sizeAt), newSize, datasets, Buffer.alloc(datasets.length % 2));
    } else if (!OPAQUE_RESOURCES.has(id) && end <= block.length + 1) {
      kept.push(block.subarray(at, end));
    }
    at = end;
  }
  return Buffer.concat(kept);
}
