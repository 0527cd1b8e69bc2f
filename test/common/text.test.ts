import { describe, expect, it } from 'vitest';
import { shorten } from '../../server/common/text.ts';
import { plainText } from '../../server/sites/wordpress/text.ts';

describe('shortened text', () => {
  it('stays whole up to its length', () => {
    expect(shorten('שלום', 4)).toBe('שלום');
    expect(shorten('שלום!', 4)).toBe('שלום…');
  });

  it('keeps an emoji at the cut whole, or leaves it out', () => {
    expect(shorten('ab😀cd', 4)).toBe('ab😀…');
    expect(shorten('ab😀cd', 3)).toBe('ab…');
    expect(plainText('<b>ab</b>😀cd', 3)).toBe('ab…');
  });
});
