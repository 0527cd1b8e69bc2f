import { asList, asText, isObject, type Json } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Field, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Planner } from '../../writes/plan/planner.ts';

const DECIMAL = /^([+-]?\d{1,15})(?:\.(\d{1,8}))?$/;
const DEFAULT_DECIMALS = 2;

/** A decimal as a whole number of its smallest unit, since 0.1 and its like have no exact binary spelling. */
function scaled(text: string): { units: bigint; digits: number } | undefined {
  const [, whole, fraction = ''] = DECIMAL.exec(text.trim()) ?? [];
  return whole === undefined ? undefined : { units: BigInt(whole + fraction), digits: fraction.length };
}

function refusal(name: string, fault: string): Problem {
  return new Problem('validation_failed', `Nothing was saved: "${name}" ${fault}.`, {
    validation_errors: { [name]: fault },
  });
}

/** The percentage that a value such as `{percent: 10}` asks for. Only an amount takes one. */
export function percentIn(field: Field | undefined, value: Json | undefined): string | undefined {
  if (!field || (field.type !== 'number' && field.role !== 'money') || !isObject(value) || !('percent' in value))
    return undefined;
  const percent = asText(value.percent);
  if (Object.keys(value).length === 1 && scaled(percent) && Number(percent) > -100) return percent;
  throw refusal(field.name, 'takes {percent: 10} to add a tenth, or {percent: -10} to take it off');
}

/** Halves are rounded away from zero. Undefined for what is no amount. */
export function changedBy(amount: string, percent: string, decimals: number): string | undefined {
  const [from, share] = [scaled(amount), scaled(percent)];
  if (!from || !share) return undefined;
  const whole = 100n * 10n ** BigInt(share.digits);
  const size = from.units < 0n ? -from.units : from.units;
  const divisor = whole * 10n ** BigInt(from.digits);
  const units = (2n * size * (whole + share.units) * 10n ** BigInt(decimals) + divisor) / (2n * divisor);
  const digits = String(units).padStart(decimals + 1, '0');
  const point = digits.length - decimals;
  return `${from.units < 0n && units > 0n ? '-' : ''}${digits.slice(0, point)}${decimals > 0 ? '.' : ''}${digits.slice(point)}`;
}

/** Changes the record's amount, or that of each record which holds it in its stead. */
export async function planPercentage(
  planner: Planner,
  panel: Panel,
  id: RecordId,
  { name, percent, tool }: { name: string; percent: string; tool: string },
): Promise<void> {
  const fields = fieldsOf(panel.schema);
  const { heldBy = '', role, decimals } = fields.get(name)!;
  const { values } = (await planner.view(panel, id)).record;
  const holders = asList(values[heldBy]) as RecordId[];
  if (holders.length > 0) {
    const [theirs] = await planner.withPanel({ panel: fields.get(heldBy)!.references! }, () => undefined);
    await planner.records.preload(theirs, holders);
    const views = await Promise.all(holders.map((holder) => planner.view(theirs, holder)));
    const priced = views.filter(({ record }) => asText(record.values[name]) !== '');
    for (const view of priced) await planPercentage(planner, theirs, view.id, { name, percent, tool });
    if (priced.length > 0) return;
  }
  const amount = asText(values[name]);
  const own = scaled(amount)?.digits ?? 0;
  const value = changedBy(amount, percent, decimals ?? (role === 'money' ? Math.max(own, DEFAULT_DECIMALS) : own));
  if (value === undefined) throw refusal(name, 'holds no amount to take a percentage of');
  await planner.update(panel.address, id, { [name]: value }, { tool });
}
