import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { MAX_SITE_FILE_BYTES, parseSiteFile, readSiteFile } from '../../server/cli/site-file-reader.ts';
import { Problem } from '../../server/common/problem.ts';
import { parseSiteFile as settingsOf } from '../../server/sites/registry/directory.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = scratchFolder('site-file');
afterAll(folder.remove);

function saved(content: string | Buffer) {
  const path = join(folder.path, 'site.json');
  writeFileSync(path, content);
  return readSiteFile(path);
}

describe('a site file', () => {
  test('may have a byte-order mark, Windows line ends, comments and trailing commas', async () => {
    const text = '\uFEFF// Our blog\r\n{\r\n  "name": "בלוג", /* main */\r\n  "url": "https://a.example//b",\r\n}\r\n';
    expect(await saved(text)).toEqual({ name: 'בלוג', url: 'https://a.example//b' });
  });

  test.each([
    ['curly quotes', '{\n“password”: “hunter2”}', /line 2, column 1.*straight double quotes/],
    ['a missing comma', '{"password": "hunter2"\n"name": "a"}', /line 2, column 1 \(comma expected\)/],
    ['a Windows path', String.raw`{"password": "hunter2", "keyFile": "C:\Users\dana"}`, /backslash twice/],
    [
      'a Windows path of valid escapes',
      String.raw`{"database": {"ssh": {"keyFile": "C:\temp\new"}}}`,
      /backslash twice/,
    ],
    ['a key given twice', '{"password": "hunter2",\n"password": "b"}', /Line 2.*"password" a second time/],
    ['a no-break space', '{"password":\u00A0"hunter2"}', /column 13.*invisible character/],
    ['a direction mark', '{\u200F"password": "hunter2"}', /column 2.*invisible character/],
    ['a quotation mark in a name', '{"name": "צה"ל"}', /quotation mark inside a value/],
    ["a chat's code fence", '```json\n{}\n```', /Remove the lines/],
    ['rich text', String.raw`{\rtf1\ansi}`, /plain text/],
    ['two sites', '[{"name": "a"}, {"name": "b"}]', /one site/],
    ['nothing', '', /value expected/],
    ['UTF-16', Buffer.from('\uFEFF{"name": "a"}', 'utf16le'), /Save it again with the encoding UTF-8/],
    ['deep nesting', '['.repeat(50_000), /levels deep/],
    ['too many bytes', ' '.repeat(MAX_SITE_FILE_BYTES + 1), /larger than any site file/],
  ])('with %s is refused with the cause, and without its password', async (_what, content, cause) => {
    const problem = await saved(content).catch((error) => error);
    expect(problem.message).toMatch(cause);
    expect(problem.message).not.toContain('hunter2');
  });

  test('names its key and certificate from its own folder', async () => {
    expect(await saved('{"database": {"ssh": {"keyFile": "id"}, "tls": {"caFile": "~/ca.pem"}}}')).toEqual({
      database: { ssh: { keyFile: join(folder.path, 'id') }, tls: { caFile: join(homedir(), 'ca.pem') } },
    });
  });

  test('reads as JSON does, and when cut short is refused', async () => {
    const site = fc.dictionary(
      fc.stringMatching(/^[a-z]{1,8}$/),
      fc.oneof(fc.string({ unit: 'binary' }), fc.integer(), fc.boolean()),
    );
    await fc.assert(
      fc.property(site, fc.nat(), (value, cut) => {
        const bytes = Buffer.from(JSON.stringify(value, null, 1));
        expect(parseSiteFile(bytes)).toEqual(JSON.parse(bytes.toString()));
        expect(() => parseSiteFile(bytes.subarray(0, cut % bytes.length))).toThrow(Problem);
      }),
      { seed: 1 },
    );
  });
});

describe("a site's settings", () => {
  const clean = { name: 'news', kind: 'wizzo', url: 'https://news.example/he', token: 'abc123' };

  test.each([
    { url: 'https://news.example/he/system/mcp?key=abc123' },
    { url: 'https://news.example/he/?token=abc123#top' },
    { url: '\u200Fhttps://news.example/he\u200E' },
    { url: 'HTTPS:/News.example/he' },
    { url: 'news.example/he' },
    { token: '\u202Aabc123\u202C ' },
    { token: 'Bearer abc123' },
  ])('read the same with %j', (typed) => {
    expect(settingsOf({ ...clean, ...typed })).toEqual(clean);
  });

  test("name a WordPress by its home, when an admin page's address is pasted", () => {
    const file = { name: 'blog', kind: 'wordpress', user: 'dana', password: 'abc' };
    expect(settingsOf({ ...file, url: 'https://a.example/blog/wp-admin/post.php?post=1' }).url).toBe(
      'https://a.example/blog',
    );
  });

  test.each([
    [{ token: 'אבג' }, 'token: has a space or a character that no token has'],
    [{ token: '' }, 'token: is empty. Correct'],
    [{ url: 'https://:hunter2@news.example' }, 'with no user name or password'],
    [{ kind: 'WordPress' }, 'kind: must be "wordpress" or "wizzo"'],
    [{ user: 'dana' }, /user: is not known(?! \(did you mean "user")/],
    [{ kind: 'wordpress', username: 'dana' }, 'username: is not known (did you mean "user"?)'],
    [{ admin: { id: 7, path: 'https://news.example/admin/' } }, 'admin.path: is only what follows'],
    [{ admin: {} }, "admin.id: must be the admin's number"],
    [{ database: { user: 'a', name: 'b', port: '' } }, 'database.port: must be a number from 1 to 65535'],
  ])('with %j are refused with the cause', (typed, cause) => {
    expect(() => settingsOf({ ...clean, ...typed })).toThrow(cause);
  });
});
