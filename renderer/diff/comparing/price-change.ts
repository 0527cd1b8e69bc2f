import type { Json } from '../../../server/common/json.ts';
import type { ShownField } from '../../../server/writes/model/change.ts';
import { asText } from '../values.ts';

/** By what share an amount of money rises, such as 0.1; negative where it falls. */
export function priceChange(
  { role }: ShownField,
  before: Json | undefined,
  after: Json | undefined,
): number | undefined {
  const [from, to] = [before, after].map((amount) => (asText(amount) === '' ? NaN : Number(amount))) as [
    number,
    number,
  ];
  const share = (to - from) / from;
  return role === 'money' && Number.isFinite(share) && share !== 0 ? share : undefined;
}
