import { LISTED_ADDRESS } from './encodings.ts';
import type { PartSink, Place } from './part.ts';
import type { Passage } from './passage.ts';

const URL_VALUE = /url\(\s*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'()]+))/dgi;

/** CSS is for programs, but for the addresses in it. */
export function readStyle(css: Passage, place: Place, sink: PartSink): void {
  let [at, count] = [0, 0];
  const next = (): Place => ({ ...place, path: count++ === 0 ? place.path : `${place.path}/${count}` });
  for (const { indices } of css.text.matchAll(URL_VALUE)) {
    const [start, end] = indices?.[1] ?? indices?.[2] ?? indices?.[3] ?? [0, 0];
    sink.add(css.slice(at, start), next(), 'identifier');
    sink.add(css.slice(start, end, LISTED_ADDRESS), next(), 'address');
    at = end;
  }
  sink.add(css.slice(at, css.text.length), next(), 'identifier');
}
