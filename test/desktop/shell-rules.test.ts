import { describe, expect, it } from 'vitest';
import { isOwnPage, mayOpenOutside } from '../../main/addresses.ts';
import { noticesFor } from '../../main/notices.ts';
import { wordsFor } from '../../main/words.ts';

const page = 'http://127.0.0.1:47615/#secret=abc';

describe('links in the window', () => {
  it.each([
    ['http://127.0.0.1:47615/#/approvals/3', true, false],
    ['http://127.0.0.1:4761/', false, true],
    ['http://127.0.0.1:47615@example.com/', false, true],
    ['https://example.com/wp-admin/authorize-application.php', false, true],
    ['mailto:dana@example.com', false, true],
    ['blob:http://127.0.0.1:47615/1234', false, false],
    ['file:///home/dana/report.html', false, false],
    ['ms-settings:privacy', false, false],
    ['not an address', false, false],
  ])('%s: own page %s, opens outside %s', (address, own, outside) => {
    expect([isOwnPage(address, page), mayOpenOutside(address, page)]).toEqual([own, outside]);
  });

  it('trusts no page before there is a server', () => {
    expect(isOwnPage('about:blank', undefined)).toBe(false);
  });
});

describe('notifications', () => {
  const queued = (writeId) => ({ kind: 'queued' as const, writeId, agent: 'Claude', title: `Edit post ${writeId}` });

  it('open the write or the inbox', () => {
    expect(noticesFor([queued(7), { kind: 'message', agent: 'Claude', text: 'Done' }], 1, wordsFor('en'))).toEqual([
      { kind: 'message', title: 'Message from Claude', body: 'Done', route: '#/inbox' },
      { kind: 'queued', title: 'Claude asks for your approval', body: 'Edit post 7', route: '#/approvals/7' },
    ]);
  });

  it("fold a burst of writes into one, in the system's language", () => {
    expect(noticesFor([queued(1), queued(2), queued(3)], 3, wordsFor('system', 'he-IL'))).toMatchObject([
      { body: '3 שינויים ממתינים לאישור', route: '#/approvals/1' },
    ]);
  });

  it('say nothing of a write that was decided meanwhile', () => {
    expect(noticesFor([queued(1)], 0, wordsFor('en', 'he-IL'))).toEqual([]);
  });
});
