import * as fc from 'fast-check';
import { escape } from 'mysql2';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

describe.skipIf(lacksMariaDb)('the stand-in on MariaDB', () => {
  let site: TestStandIn;
  let onSqlite: TestStandIn;
  beforeAll(async () => {
    [site, onSqlite] = await Promise.all([startTestStandIn({ mariadb: true }), startTestStandIn()]);
    await site.sql(`INSERT INTO CRM_adminPanel_sessions (admin_id, token, expires_at) VALUES
      (7, 'manager', NOW() + INTERVAL 600 SECOND), (8, 'editor', NOW() + INTERVAL 600 SECOND), (7, 'old', '2020-01-01')`);
  });
  afterAll(() => Promise.all([site.close(), onSqlite.close()]));

  function open(session: string, path: string, purpose: string, form?: string) {
    return fetch(`${site.url}/admin/${path}`, {
      redirect: 'manual',
      headers: { Cookie: `CRM_admin_session=${session}`, [`AI-${purpose}`]: '1' },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
  }

  test.each([
    ['old', 'articles', 302],
    ['editor', 'articles', 200],
    ['editor', 'categories', 302],
    ['manager', 'settings', 302],
    ['manager', 'articles/nowhere', 500],
  ])('the session %s opening %s gets %i', async (session, path, status) => {
    expect((await open(session, path, 'Table-Discovery')).status).toBe(status);
  });

  test('a posted form is validated, runs hooks and empties what was left out', async () => {
    const refused = await open('manager', 'articles/insert/1', 'Form-Insert', 'category_id=1');
    expect(decodeURIComponent(refused.headers.get('AI-Form-Error')!)).toContain('title');
    const saved = await open('manager', 'articles/insert/1', 'Form-Insert', 'title=+A+b&category_id=1&tags[]=x');
    expect(saved.headers.get('AI-New-ID')).toBe('1');
    expect(await site.row('articles', 1)).toMatchObject({
      title: 'A b',
      slug: 'a-b',
      body: '',
      tags: '["x"]',
      image: '1',
    });
  });

  test('opening a create-then-edit form makes a row, and a refusal gives its reason', async () => {
    const created = await open('manager', 'events/insert', 'Form-Discovery');
    expect(created.headers.get('Location')).toBe('/admin/events/edit/4');
    const refused = await open('manager', 'categories', 'Client', 'tbl_action=DELETE&id=1');
    expect(decodeURIComponent(refused.headers.get('AI-Error')!)).toContain('holds articles');
  });

  test("SQLite reads MySQL's strings and functions as the real server does", async () => {
    const pieces = fc.constantFrom('a', 'ש', '😀', "'", '"', '\\', '\n', '%', '_', '#', '-- ', '/*', '0x1', '?');
    const strings = fc.string({ unit: pieces, maxLength: 30 });
    const property = fc.asyncProperty(strings, fc.integer({ min: -9, max: 9 }), async (value, position) => {
      const literal = escape(value);
      const sql = `SELECT MD5(${literal}) a, CHAR_LENGTH(${literal}) b, LENGTH(${literal}) c, LEFT(${literal}, 2) d,
        SUBSTRING(${literal}, ${position}, 4) e, TO_BASE64(${literal}) f, /* note */ HEX(${literal}) g, CONCAT(${literal}, NULL) h,
        INSTR(${literal}, CONVERT(UNHEX('D7A9') USING utf8mb4)) i, ${literal} LIKE '%\\_%a_' j`;
      expect(await onSqlite.sql(sql)).toEqual(await site.sql(sql));
    });
    await fc.assert(property, { seed: 7, numRuns: 60 });
  });
});
