import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';

describe('a host that the admin allows', () => {
  let desk: Desk;
  beforeAll(async () => void (desk = await startDesk()));
  afterAll(() => desk?.close());

  async function allow(...allowedHosts: string[]) {
    // An entry that is there already is not read again.
    desk.core.settings.update({ allowedHosts: [] });
    return (await desk.api.settings.set.mutate({ allowedHosts })).allowedHosts;
  }

  it('is kept as addresses spell it, however it was typed', async () => {
    expect(
      await allow('HTTP://Photos.test:8080/a.jpg', 'photos.test:8080', '\u200Enas.test:80', 'צילום.test', '[::1]'),
    ).toEqual(['photos.test:8080', 'nas.test:80', new URL('http://צילום.test').hostname, '[::1]']);
  });

  it.each([
    '*.photos.test',
    'a.test, b.test',
    'a.test\nb.test',
    'ftp://photos.test',
    'dana:secret@photos.test',
    ':secret@photos.test',
  ])('is refused as %j', (typed) => expect(allow(typed)).rejects.toThrow('That is not a host.'));

  it('keeps its name and its port in any wrapping, so that it never allows more than was typed', async () => {
    const typing = fc.record({
      host: fc.constantFrom('photos.test', 'NAS', 'צילום.test', '[::1]', '127.0.0.1'),
      port: fc.option(fc.oneof(fc.constantFrom(80, 443), fc.integer({ min: 1, max: 65_535 }))),
      scheme: fc.constantFrom('', 'http://', 'HTTPS://'),
      rest: fc.constantFrom('', '/', '/a:1/b.jpg', '?from=http://b.test:2', '#x', '\\share'),
      wrap: fc.constantFrom('', '"', ' ', '\u200F'),
    });
    await fc.assert(
      fc.asyncProperty(typing, async ({ host, port, scheme, rest, wrap }) => {
        const suffix = port ? `:${port}` : '';
        expect(await allow(wrap + scheme + host + suffix + rest + wrap)).toEqual([
          new URL(`http://${host}`).hostname + suffix,
        ]);
      }),
      { seed: 4, numRuns: 150 },
    );
  });

  it('is refused in words, or reads the same a second time, whatever was typed', async () => {
    const piece = fc.oneof(
      fc.constantFrom('http://', 'a.test', ':', '80', '@', '/', '[::1]', '.'),
      fc.string({ maxLength: 2 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 4 }), async (pieces) => {
        fc.pre(pieces.join('').trim() !== '');
        const kept = await allow(pieces.join('')).catch((error: Error) => {
          if (!error.message.includes('That is not a host.')) throw error;
          return [];
        });
        expect(await allow(...kept)).toEqual(kept);
      }),
      { seed: 4, numRuns: 150 },
    );
  });
});
