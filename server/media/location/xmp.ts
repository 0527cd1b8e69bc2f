import { Parser } from 'htmlparser2';

// By local name, since every maker has its own prefix: exif:GPSLatitude, drone-dji:GpsLatitude, Iptc4xmpExt:LocationShown.
const PLACE =
  /gps|latitude|longitude|longtitude|altitude|location|geotag|:(city|state|provincestate|country(code|name)?|worldregion|lat|lon|lng)$/i;
// Second pictures kept inside the packet, and pointers to those that are cut off the file's end.
const SECOND_PICTURE =
  /^(GImage|GDepth|GAudio|hdrgm|Container|GContainer):|:(Thumbnails|HasExtendedXMP|MotionPhoto\w*|MicroVideo\w*)$/i;
const ATTRIBUTE = /(?<=\s)([\w.:-]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;

function isUnwanted(name: string): boolean {
  return !name.startsWith('xmlns') && (PLACE.test(name) || SECOND_PICTURE.test(name));
}

/** Overwrites the places in an XMP packet with spaces, so that no offset in the surrounding file moves. */
export function blankXmpLocation(packet: Buffer): void {
  // A packet in UTF-16 cannot be read here, so none of it can be vouched for.
  if (packet.subarray(0, 8).includes(0)) return void packet.fill(' ');
  const text = packet.toString('latin1');
  let depth = 0;
  let start = 0;
  const parser = new Parser(
    {
      onopentag(name) {
        if (depth > 0 || isUnwanted(name)) {
          if (depth++ === 0) start = parser.startIndex;
          return;
        }
        for (const match of text.slice(parser.startIndex, parser.endIndex).matchAll(ATTRIBUTE)) {
          const from = parser.startIndex + match.index;
          if (isUnwanted(match[1] ?? '')) packet.fill(' ', from, from + match[0].length);
        }
      },
      onclosetag() {
        if (depth > 0 && --depth === 0) packet.fill(' ', start, Math.min(parser.endIndex + 1, packet.length));
      },
    },
    { xmlMode: true, decodeEntities: false },
  );
  parser.end(text);
}
