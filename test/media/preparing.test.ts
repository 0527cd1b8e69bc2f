import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';
import { pngChunk } from '../../server/media/location/png.ts';
import { uploadName } from '../../server/media/prepare/names.ts';
import { prepareFile } from '../../server/media/prepare/prepare-file.ts';
import type { PrepareJob } from '../../server/media/prepare/prepared.ts';
import { WorkerPool } from '../../server/media/worker-pool.ts';
import {
  box,
  film,
  heicPhoto,
  lacksExiftool,
  locatedPhoto,
  pdf,
  photo,
  picture,
  readTags,
  writeTags,
} from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';

const scratch = scratchFolder('preparing');
afterAll(scratch.remove);
let made = 0;

function saved(name: string, bytes: Uint8Array | string) {
  const path = join(scratch.path, `${++made}-${name}`);
  writeFileSync(path, bytes);
  return path;
}

const jobFor = (path: string, choices: Partial<PrepareJob> = {}): PrepareJob => ({
  path,
  name: path.replace(/^.*[\\/]\d+-/, ''),
  webSize: 'off',
  keepLocation: false,
  output: join(scratch.path, `out-${++made}`),
  thumbnailFolder: scratch.path,
  ...choices,
});

async function prepare(path: string, choices?: Partial<PrepareJob>) {
  const job = jobFor(path, choices);
  const prepared = await prepareFile(job);
  const output = prepared.written ? job.output : path;
  return { ...prepared, output, bytes: readFileSync(output) };
}

const pixels = (image: Buffer) => sharp(image, { ignoreIcc: true }).raw().toBuffer();
const places = (path: string) => Object.keys(readTags(path)).filter((tag) => /gps|city|location|country/i.test(tag));
const distance = (actual: Buffer, expected: number[]) =>
  Math.max(...expected.map((value, at) => Math.abs(value - actual[at]!)));
const orange = () => sharp({ create: { width: 32, height: 32, channels: 3, background: { r: 200, g: 100, b: 50 } } });

describe.skipIf(lacksExiftool())('location', () => {
  const TAGS = [
    '-EXIF:GPSLatitude=31.7789',
    '-EXIF:GPSLatitudeRef=N',
    '-EXIF:GPSAreaInformation=Hidden Valley',
    '-EXIF:Copyright=Photo Desk',
    '-XMP:GPSLatitude=31.7789',
    '-XMP:City=Hidden Valley',
    '-XMP:LocationShownCity=Hidden Valley',
    '-XMP:Credit=The Agency',
    '-IPTC:City=Hidden Valley',
    '-IPTC:Sub-location=Hidden Valley',
    '-IPTC:By-line=Staff',
  ];

  test.each(['jpeg', 'png', 'webp', 'gif', 'tiff', 'avif'] as const)(
    'leaves a %s, and its credit stays',
    async (format) => {
      const path = saved(`a.${format}`, await picture(1).toFormat(format).toBuffer());
      writeTags(path, ...TAGS);
      const original = readFileSync(path);
      expect(places(path)).not.toEqual([]);
      const { output, bytes, adjustments } = await prepare(path);
      expect(places(output)).toEqual([]);
      expect(bytes.includes('Hidden Valley') || bytes.includes(Buffer.from('Hidden Valley').toString('hex'))).toBe(
        false,
      );
      const kept = (tags: Record<string, unknown>) => [
        tags['XMP-photoshop:Credit'],
        tags['IFD0:Copyright'],
        tags['IPTC:By-line'],
      ];
      const after = JSON.stringify(readTags(output));
      expect(kept(readTags(path)).filter((credit) => credit && !after.includes(credit as string))).toEqual([]);
      expect(readFileSync(path)).toEqual(original);
      const untouched = (await pixels(bytes)).equals(await pixels(original));
      expect(untouched || adjustments.includes('converted')).toBe(true);
    },
  );

  test('leaves XMP written as attributes, a thumbnail and a second picture', async () => {
    const xmp = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:drone-dji="http://www.dji.com/drone-dji/1.0/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" drone-dji:GpsLatitude='31.7789' photoshop:Credit="סוכנות" photoshop:City="a > b"/></rdf:RDF></x:xmpmeta>`;
    const inner = await locatedPhoto(2);
    const path = saved('a.jpg', await picture(1).withXmp(xmp).jpeg().toBuffer());
    writeTags(path, `-ThumbnailImage<=${saved('inner.jpg', inner)}`);
    const { output, bytes } = await prepare(
      saved('b.jpg', Buffer.concat([readFileSync(path), inner, film(box('udta', box('©xyz', '+31.7789')))])),
    );
    expect(places(output)).toEqual([]);
    expect(readTags(output)['XMP-photoshop:Credit']).toBe('סוכנות');
    expect(['31.7789', 'Photo Desk'].filter((text) => bytes.includes(text))).toEqual([]);
  });

  test('leaves a video, whose length and film stay', async () => {
    const path = saved('clip.MP4', film());
    writeTags(
      path,
      '-Keys:GPSCoordinates=31.7789, 35.2',
      '-UserData:GPSCoordinates=31.7789, 35.2',
      '-XMP:City=Hidden Valley',
      '-Keys:Copyright=Photo Desk',
    );
    const { output, bytes, file } = await prepare(path);
    expect(places(output)).toEqual([]);
    expect(bytes.includes('31.7789')).toBe(false);
    expect(readTags(output)['Keys:Copyright']).toBe('Photo Desk');
    expect(bytes.length).toBe(readFileSync(path).length);
    expect(file.sha256).toBe(createHash('sha256').update(bytes).digest('hex'));
  });

  test('stays when asked, and a recorded route is refused unless it may', async () => {
    expect(places((await prepare(saved('a.jpg', await locatedPhoto(1)), { keepLocation: true })).output)).not.toEqual(
      [],
    );
    const route = saved('a.mp4', film(box('trak', box('mdia', box('minf', box('stbl', box('stsd', box('gpmd'))))))));
    await expect(prepare(route)).rejects.toMatchObject({ code: 'video_has_route' });
    expect((await prepare(route, { keepLocation: true })).written).toBe(false);
  });

  test.each([
    ['F/2.8, SS 500, ISO 100, EV 0, GPS (34.7818, 32.0853, 19), D 5.2m', 'stco', true],
    ['[iso : 100] [latitude : -32.0853] [longtitude : 34.7818]', 'co64', true],
    ['$GPRMC,101530.000,A,3205.1180,N,03446.9080,E', 'stco', true],
    ['The GPS (our only map) gave no latitude.', 'stco', false],
  ])('a film with the subtitle "%s" in %s is refused: %s', async (subtitle, table, isRefused) => {
    const pointingAt = (offset: number) => {
      const entries = Buffer.alloc(table === 'co64' ? 16 : 12);
      entries.writeUInt32BE(1, 4);
      entries.writeUInt32BE(offset, entries.length - 4);
      const samples = box('stbl', box('stsd', '\0\0\0\0\0\0\0\u0001', box('tx3g')), box(table, entries));
      return film(box('trak', box('mdia', box('minf', samples))));
    };
    const text = box('mdat', Buffer.from([0, subtitle.length]), subtitle);
    const path = saved('a.mp4', Buffer.concat([pointingAt(pointingAt(0).length + 8), text]));
    expect(
      await prepare(path).then(
        () => 'taken',
        ({ code }) => code,
      ),
    ).toBe(isRefused ? 'video_has_route' : 'taken');
  });

  test('a HEIC becomes an upright sRGB JPEG with its credit and no location', async () => {
    const { file, output, bytes, width, height, takenAt } = await prepare(saved('IMG.HEIC', heicPhoto()));
    expect({ ...file, width, height, takenAt }).toMatchObject({
      name: 'IMG.jpg',
      width: 64,
      height: 96,
      takenAt: '2026-05-01T09:00:00',
    });
    expect(distance(await pixels(bytes), [200, 100, 50])).toBeLessThan(5);
    expect(places(output)).toEqual([]);
    expect(readTags(output)).toMatchObject({
      'IFD0:Copyright': 'Photo Desk',
      'IFD0:Orientation': 'Horizontal (normal)',
    });
  });

  test('captions come from XMP, from IPTC in UTF-8, and from IPTC in Windows Hebrew', async () => {
    const caption = {
      title: 'ירושלים',
      description: 'מבט אל העיר העתיקה',
      tags: ['חומה', 'לילה'],
      copyright: 'מערכת העיתון',
    };
    const iptc = [
      '-IPTC:ObjectName=ירושלים',
      '-IPTC:Caption-Abstract=מבט אל העיר העתיקה',
      '-IPTC:Keywords=חומה',
      '-IPTC:Keywords=לילה',
      '-IPTC:Credit=מערכת העיתון',
    ];
    for (const tags of [
      [
        '-XMP:Title=ירושלים',
        '-XMP:Description=מבט אל העיר העתיקה',
        '-XMP:Subject=חומה',
        '-XMP:Subject=לילה',
        '-XMP:Rights=מערכת העיתון',
      ],
      ['-IPTC:CodedCharacterSet=UTF8', ...iptc],
      ['-charset', 'iptc=Hebrew', ...iptc],
      [
        '-EXIF:ImageDescription=מבט אל העיר העתיקה',
        '-EXIF:Copyright=מערכת העיתון',
        '-XMP:Title=ירושלים',
        '-XMP:Subject=חומה',
        '-XMP:Subject=לילה',
      ],
    ]) {
      const path = saved('a.jpg', await photo(1));
      writeTags(path, ...tags);
      expect((await prepare(path)).caption).toEqual(caption);
    }
  });

  test("a short keyword is read in its photo's alphabet, and what reads as gibberish is left out and said", async () => {
    const [hebrew, western] = [saved('a.jpg', await photo(1)), saved('b.jpg', await photo(1))];
    writeTags(hebrew, '-charset', 'iptc=Hebrew', '-IPTC:Caption-Abstract=ראש העיר בטקס', '-IPTC:Keywords=חג');
    writeTags(western, '-IPTC:Caption-Abstract=Café à Paris', '-IPTC:Credit=Desk');
    expect(await prepare(hebrew)).toMatchObject({ caption: { tags: ['חג'] }, adjustments: [] });
    const { caption, adjustments } = await prepare(western);
    expect([caption, adjustments]).toEqual([{ copyright: 'Desk' }, ['unclear_text_left_out']]);
  });
});

test('a file that needs nothing is sent byte for byte', async () => {
  const credited = await picture(1)
    .withExif({ IFD0: { Copyright: 'Photo Desk' } })
    .withIccProfile('srgb')
    .jpeg({ progressive: true })
    .toBuffer();
  for (const bytes of [
    await photo(1),
    credited,
    await picture(1).png().toBuffer(),
    await picture(1).gif().toBuffer(),
    pdf('a'),
    film(),
  ]) {
    const { file, original, written } = await prepare(saved('a', bytes));
    expect([written, file.sha256]).toEqual([false, original.sha256]);
  }
});

test('a sideways photo is turned, and the same input always gives the same bytes', async () => {
  const path = saved('a.jpg', await picture(1).withMetadata({ orientation: 6 }).jpeg().toBuffer());
  const first = await prepare(path);
  expect(await sharp(first.bytes).metadata()).toMatchObject({ width: 64, height: 96, orientation: 1 });
  expect((await prepare(path)).file).toEqual(first.file);
});

test('a vast photo is turned the same way as a small one', async () => {
  const sideways = await picture(3, 6200, 5000).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const vast = await prepare(saved('a.jpg', sideways));
  expect(vast).toMatchObject({ width: 5000, height: 6200, adjustments: ['rotated'] });
  const glance = (image: Buffer) => sharp(image).autoOrient().resize(5, 6, { fit: 'fill' }).raw().toBuffer();
  expect(distance(await glance(vast.bytes), [...(await glance(sideways))])).toBeLessThan(12);
});

test.each(['p3', 'cmyk'])('%s colours become sRGB', async (profile) => {
  const source = orange().withIccProfile(profile);
  const original = await (profile === 'cmyk' ? source.toColorspace('cmyk') : source).jpeg({ quality: 100 }).toBuffer();
  const { bytes, adjustments } = await prepare(saved('a.jpg', original));
  expect(adjustments).toEqual(['recolored']);
  expect((await sharp(bytes).metadata()).space).toBe('srgb');
  expect(distance(await pixels(bytes), [200, 100, 50])).toBeLessThan(profile === 'p3' ? 4 : 14);
});

test('CMYK without a profile, grey, 16 bits and transparency keep their look', async () => {
  const cmyk = await orange().toColorspace('cmyk').jpeg({ quality: 100 }).toBuffer();
  expect(await sharp(cmyk).metadata()).toMatchObject({ space: 'cmyk', hasProfile: false });
  const grey = sharp({ create: { width: 8, height: 4, channels: 3, background: '#808080' } }).toColorspace('b-w');
  const cases: [Buffer, number[]][] = [
    [cmyk, [...(await sharp(cmyk).raw().toBuffer()).subarray(0, 3)]],
    [
      await orange()
        .toColorspace('rgb16')
        .withIccProfile('srgb')
        .pipelineColorspace('srgb')
        .tiff({ compression: 'lzw' })
        .toBuffer(),
      [200, 100, 50],
    ],
    [await grey.withMetadata({ orientation: 6 }).jpeg().toBuffer(), [128]],
    [await orange().toColorspace('rgb16').tiff({ compression: 'lzw' }).toBuffer(), [200, 100, 50]],
    [await orange().ensureAlpha(0.5).withIccProfile('p3').png().toBuffer(), [200, 100, 50, 127]],
  ];
  const distances = [];
  for (const [bytes, color] of cases)
    distances.push(distance(await pixels((await prepare(saved('a', bytes))).bytes), color));
  expect(distances.map((gap) => (gap < 5 ? 'near' : gap))).toEqual(cases.map(() => 'near'));
});

test('web size shrinks all large pictures, or only those over the limit', async () => {
  const path = saved('a.jpg', await picture(1, 3000, 300).jpeg({ quality: 100 }).toBuffer());
  const size = readFileSync(path).length;
  expect((await prepare(path, { webSize: 'all' })).width).toBe(2560);
  expect((await prepare(path, { webSize: 'oversized', maxUploadBytes: size })).written).toBe(false);
  expect((await prepare(path, { webSize: 'oversized', maxUploadBytes: size - 1 })).adjustments).toEqual(['resized']);
});

test('names are composed and get the extension of their content', async () => {
  expect((await prepare(saved('café.JPG'.normalize('NFD'), await picture(1).png().toBuffer()))).file.name).toBe(
    'café.png',
  );
  expect(uploadName('..\\צה"ל\r\n 12.5.2026', 'jpg')).toBe('צה״ל 12.5.2026.jpg');
  expect(Buffer.byteLength(uploadName('א'.repeat(500), 'jpg'))).toBeLessThan(200);
});

test('a bad file fails with its real reason', async () => {
  const half = (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1);
  const large = picture(1, 400, 300);
  const png = await picture(1).png().toBuffer();
  const header = Buffer.from(png.subarray(16, 29));
  header.writeUInt32BE(30_000, 0);
  header.writeUInt32BE(30_000, 4);
  const cases: [string, Uint8Array | string, string][] = [
    ['a.jpg', '', 'file_empty'],
    ['a.jpg', '<html>', 'file_damaged'],
    ['a.txt', 'words', 'unsupported_type'],
    ['a.nef', await picture(1).tiff().toBuffer(), 'unsupported_type'],
    ['a.png', Buffer.concat([png.subarray(0, 8), pngChunk('IHDR', header), png.subarray(33)]), 'too_many_pixels'],
    ['a.pdf', half(pdf('a')), 'file_truncated'],
    ['a.mp4', film().subarray(0, -2), 'file_truncated'],
    ['a.heic', heicPhoto().subarray(0, -40), 'file_truncated'],
  ];
  for (const format of ['jpeg', 'png', 'webp', 'gif'] as const) {
    cases.push([`a.${format}`, half(await large.clone().toFormat(format).toBuffer()), 'file_truncated']);
  }
  const codes = [];
  for (const [name, bytes] of cases)
    codes.push([
      name,
      await prepare(saved(name, bytes)).then(
        () => 'prepared',
        (error) => error.code,
      ),
    ]);
  expect(codes).toEqual(cases.map(([name, , code]) => [name, code]));
});

test('a file with bytes changed at random is prepared or refused with a reason', async () => {
  const located = sharp(await locatedPhoto(1))
    .keepMetadata()
    .withXmp('<a><exif:GPSLatitude>1</exif:GPSLatitude></a>');
  const samples = await Promise.all(
    (['jpeg', 'png', 'webp', 'gif'] as const).map((format) => located.clone().toFormat(format).toBuffer()),
  );
  samples.push(
    film(
      box('udta', box('©xyz', '+31')),
      box('meta', box('hdlr'), box('keys', Buffer.alloc(8), box('mdta', 'gps')), box('ilst', box(1))),
    ),
  );
  const edits = fc.array(fc.tuple(fc.nat(500), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...samples), edits, async (sample, changes) => {
      const bytes = Buffer.from(sample);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      const outcome = await prepare(saved('a.jpg', bytes)).then(
        () => 'prepared',
        (error) => error.code ?? error.stack,
      );
      expect(outcome).toMatch(/^(prepared|file_damaged|file_truncated|too_many_pixels|unsupported_type)$/);
    }),
    { seed: 6, numRuns: 200 },
  );
});

test('the child process prepares files, and words what it cannot read', async () => {
  const workers = new WorkerPool();
  try {
    await expect(workers.run('prepare', jobFor(join(scratch.path, 'gone.jpg')))).rejects.toMatchObject({
      code: 'file_missing',
    });
    expect((await workers.run('prepare', jobFor(saved('a.jpg', await locatedPhoto(1))))).adjustments).toEqual([
      'location_removed',
    ]);
  } finally {
    workers.close();
  }
});
