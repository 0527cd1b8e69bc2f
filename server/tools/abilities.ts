import { z } from 'zod';
import { asObject, type JsonObject } from '../common/json.ts';
import { Problem } from '../common/problem.ts';
import { unknownName } from '../common/input/suggest.ts';
import { invalidInput } from '../common/input/validate.ts';
import type { Caution } from '../sites/contract/operation.ts';
import type { Ability } from '../sites/contract/site.ts';
import { abilitiesOf, closedAbility } from '../sites/registry/abilities.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { jsonObject, jsonOrText } from './inputs.ts';
import { asData, readFromSite, withRequired } from './site-tools.ts';
import { defineTool } from './tool.ts';

const name = z.string().max(200);
const input = jsonOrText(jsonObject).optional();

const NEEDS_PERSON: Caution = {
  code: 'runs_ability',
  message: 'Nobody can tell beforehand what this ability changes, so it always waits for a person.',
};

const opened = (connection: Connection): Ability[] => abilitiesOf(connection).filter(({ isOpen }) => isOpen);
const hidden = (connection: Connection): boolean => opened(connection).length === 0;
const available = ({ capabilities }: Connection): boolean => capabilities?.abilities !== undefined;

function requireOpen(connection: Connection, wanted: string): Ability {
  const ability = abilitiesOf(connection).find((one) => one.name === wanted);
  if (ability?.isOpen) return ability;
  const names = opened(connection).map((one) => one.name);
  throw ability ? closedAbility(wanted) : unknownName('tool', wanted, names);
}

async function describe(connection: Connection, ability: Ability): Promise<JsonObject> {
  return asObject(await connection.callTool('describe_ability', { name: ability.name }));
}

const readAbility = defineTool({
  name: 'read_ability',
  description: "Lists the site's abilities. name gives one's input schema; name and input run a read-only one.",
  effect: 'read',
  input: z.strictObject({ name: name.optional(), input }),
  available,
  hidden,
  async run(given, call) {
    const { connection } = call;
    if (given.name === undefined) {
      const open = opened(connection);
      return {
        abilities: open.map(({ name, description, readOnly }) => ({ name, description, read_only: readOnly })),
        closed_by_admin: abilitiesOf(connection).length - open.length,
      };
    }
    const ability = requireOpen(connection, given.name);
    if (!given.input)
      return { name: ability.name, read_only: ability.readOnly, ...(await describe(connection, ability)) };
    if (ability.readOnly) return readFromSite(call, ability.name, given.input);
    throw new Problem('invalid_input', `${ability.name} changes the site. Use run_ability.`, {
      faults: ['name: is not read-only'],
    });
  },
});

const runAbility = defineTool({
  name: 'run_ability',
  description: 'Runs an ability. Always waits for a person, and has no undo: prefer the other tools.',
  effect: 'change',
  input: z.strictObject({ name, input }),
  available,
  hidden,
  async plan({ name: wanted, input: given = {} }, planner, call) {
    const ability = requireOpen(call.connection, wanted);
    if (ability.readOnly) return readFromSite(call, ability.name, given);
    const { error } = withRequired(asObject((await describe(call.connection, ability)).input_schema)).safeParse(given);
    if (error) throw invalidInput(error, `The input of ${ability.name}`);
    planner.call(ability.name, given, { cautions: [NEEDS_PERSON] });
    planner.drafts[0]!.plan.title = ability.label || ability.name;
    return undefined;
  },
  answer: ([change]) => asData(change?.result.data),
});

export const abilityTools = [readAbility, runAbility];
