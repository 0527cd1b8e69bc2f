import type { JsonObject } from '../../../common/json.ts';
import type { Mirrors } from '../../../mirror/mirrors.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { Planner } from '../planner.ts';
import { planAltTexts } from './alt-texts.ts';
import { planRedirects } from './redirects.ts';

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
