const TYPED_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** The parts of a date as agents write it. `day` is absent where the text is not one. */
export function splitTime(typed: string): { day?: string; clock: string; offset?: string } {
  const [, day, minutes = '00:00', seconds = ':00', offset] = TYPED_TIME.exec(typed.trim()) ?? [];
  return { day, clock: minutes + seconds, offset };
}
