const TYPED_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** The parts of a date as agents write it. `day` is absent where the text is not one. */
export function splitTime(typed: string): { day?: string; clock: string; offset?: string } {
  const [, day, minutes = '00:00', seconds = ':00', offset] = TYPED_TIME.exec(typed.trim()) ?? [];
  return { day, clock: minutes + seconds, offset };
}

/** Two dates with offsets are one if they name one instant. Beside one that has none, only the clock can be compared. */
export function sameTime(a: string, b: string): boolean {
  const [first, second] = [splitTime(a), splitTime(b)];
  if (!first.day || !second.day || !(first.offset ?? second.offset)) return a === b;
  const both = first.offset !== undefined && second.offset !== undefined;
  const instant = ({ day, clock, offset }: typeof first): number => Date.parse(`${day}T${clock}${both ? offset : 'Z'}`);
  return instant(first) === instant(second);
}
