import { SearchIndex } from '../../server/media/library/search-index.ts';
import { Store } from '../../server/store/store.ts';
import { scratchFolder } from '../support/scratch.ts';

const WORDS =
  'בירושלים חיפה הכנסת ממשלה הפגנה שלג חוף כדורגל בחירות מסיבת עיתונאים ראש העיר תלמידים רכבת שוק מדבר ילדים harbour festival portrait minister stadium sunset'.split(
    ' ',
  );
const QUERIES = [
  '',
  'י',
  'ף',
  'ש ל',
  'של',
  'ירושלים',
  'יְרוּשָׁלַיִם',
  'שלג ירושלים חוף רכבת שוק',
  'IMG_77777',
  '7',
  'PORTRAIT',
  'אין כזה',
  'ממשלהפגנה',
];

/** Milliseconds for a page of results, as the median of nine tries of each query. */
export function searchSpeed(items = 100_000) {
  const scratch = scratchFolder('bench');
  const store = new Store(scratch.path);
  try {
    const site = store.run(
      "INSERT INTO sites (name, kind, url, sealed_file, created_at) VALUES ('a', 'wizzo', '', '', 0)",
    );
    const index = new SearchIndex(store, site.id);
    let state = 1;
    const words = (count: number) =>
      Array.from(
        { length: count },
        () => WORDS[((state = Math.imul(state, 1_664_525) + 1_013_904_223) >>> 8) % WORDS.length]!,
      );
    const started = performance.now();
    for (let first = 1; first <= items; first += 100) {
      const ids = Array.from({ length: 100 }, (_, at) => first + at);
      index.keep(ids.map((id) => ({ id, name: `IMG_${id}.jpg`, description: words(8).join(' '), tags: words(2) })));
    }
    const indexingSeconds = (performance.now() - started) / 1000;
    const medianOf = (text: string) =>
      Array.from({ length: 9 }, () => {
        const asked = performance.now();
        index.search({ text, limit: 100 });
        return performance.now() - asked;
      }).sort((a, b) => a - b)[4]!;
    const milliseconds = Object.fromEntries(QUERIES.map((text) => [text, medianOf(text)]));
    return {
      items: index.size,
      indexingSeconds,
      slowestMilliseconds: Math.max(...Object.values(milliseconds)),
      milliseconds,
    };
  } finally {
    store.close();
    scratch.remove();
  }
}

if (import.meta.main) console.log(searchSpeed());
