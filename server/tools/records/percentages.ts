import { asList, asText, isObject, type Json } from '../../common/json.ts';
import { isRefusal, Problem } from '../../common/problem.ts';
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

/** The records that hold the field's value in the stead of these, read in one go. */
export async function loadHolders(
  planner: Planner,
  panel: Panel,
  ids: RecordId[],
  name: string,
): Promise<{ panel: Panel; ids: RecordId[] } | undefined> {
  const fields = fieldsOf(panel.schema);
  const list = fields.get(fields.get(name)?.heldBy ?? '');
  if (!list?.references) return undefined;
  // One that cannot be changed is refused in its turn.
  const views = await Promise.allSettled(ids.map((id) => planner.view(panel, id)));
  const held = views.flatMap((view) =>
    view.status === 'fulfilled' ? asList(view.value.record.values[list.name]) : [],
  );
  if (held.length === 0) return undefined;
  const [theirs] = await planner.withPanel({ panel: list.references }, () => undefined);
  await planner.records.preload(theirs, held as RecordId[]);
  return { panel: theirs, ids: held as RecordId[] };
}

type Percentage = { name: string; percent: string; tool: string };

/** Answers whether the record has an amount. */
async function planOwn(
  planner: Planner,
  panel: Panel,
  id: RecordId,
  { name, percent, tool }: Percentage,
): Promise<boolean> {
  const { role, decimals } = fieldsOf(panel.schema).get(name)!;
  const amount = asText((await planner.view(panel, id)).record.values[name]);
  const own = scaled(amount)?.digits ?? 0;
  const value = changedBy(amount, percent, decimals ?? (role === 'money' ? Math.max(own, DEFAULT_DECIMALS) : own));
  if (value !== undefined) await planner.update(panel.address, id, { [name]: value }, { tool });
  return value !== undefined;
}

/** Changes the record's amount, or that of each record which holds it in its stead. */
export async function planPercentage(planner: Planner, panel: Panel, id: RecordId, change: Percentage): Promise<void> {
  const holders = (await loadHolders(planner, panel, [id], change.name)) ?? { panel, ids: [id] };
  const refused: Problem[] = [];
  let hasAmount = false;
  for (const holder of holders.ids) {
    try {
      hasAmount = (await planOwn(planner, holders.panel, holder, change)) || hasAmount;
    } catch (error) {
      if (holders.panel === panel || !isRefusal(error)) throw error;
      refused.push(new Problem(error.code, `${holders.panel.address.panel} ${holder}: ${error.message}`, error.extra));
    }
  }
  const [first] = refused;
  if (first) throw new Problem(first.code, refused.map(({ message }) => message).join(' '), first.extra);
  if (!hasAmount) throw refusal(change.name, 'holds no amount to take a percentage of');
}
