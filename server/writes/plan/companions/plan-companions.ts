import type { JsonObject } from '../../../common/json.ts';
import type { Mirrors } from '../../../mirror/mirrors.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { WriteContext } from '../../context.ts';
import type { Change, Following, PlannedChange } from '../../model/change.ts';
import type { Planner } from '../planner.ts';
import { altTextsFollowing, planAltTexts } from './alt-texts.ts';
import { planRedirects, redirectsFollowing } from './redirects.ts';

/** Adds to a write what has to go along for visitors to be served by it. Call it before `finish`. Answers what the agent should hear of that. */
export async function planCompanions(mirrors: Mirrors, connection: Connection, planner: Planner): Promise<JsonObject> {
  const asked = planner.drafts.length;
  const said = {
    ...(await planAltTexts(mirrors, connection, planner)),
    ...(await planRedirects(mirrors, connection, planner)),
  };
  for (const { plan } of planner.drafts.slice(asked)) plan.isCompanion = true;
  return said;
}

/** What becomes of the change's unsent companions if a person gives it this plan. It works offline. */
export async function companionsFollowing(
  { writes: { reviews }, mirrors }: Pick<WriteContext, 'writes' | 'mirrors'>,
  change: Change,
  plan: PlannedChange,
): Promise<Following> {
  const companions = reviews.unsentCompanions(change.writeId);
  if (plan.operation.kind !== 'update' || companions.length === 0) return new Map();
  const mirror = mirrors.of(change.siteId);
  const panel = await mirror.connection.open(plan.operation.address);
  const waiting = companions.filter(({ id }) => reviews.needIds(id).includes(change.id));
  return new Map([
    ...(await altTextsFollowing(mirror, panel, [change.plan, plan], companions)),
    ...(await redirectsFollowing(mirror, panel, [change.plan, plan], waiting)),
  ]);
}
