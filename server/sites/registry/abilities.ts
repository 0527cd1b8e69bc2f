import { asList } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Ability } from '../contract/site.ts';
import type { Connection } from './connection.ts';

/** Each is closed until the admin opens it. */
export function abilitiesOf({ capabilities, preferences }: Connection): (Ability & { isOpen: boolean })[] {
  const opened = asList(preferences.openAbilities);
  return (capabilities?.abilities ?? []).map((ability) => ({ ...ability, isOpen: opened.includes(ability.name) }));
}

export function setAbilityOpen(connection: Connection, name: string, isOpen: boolean): void {
  const others = asList(connection.preferences.openAbilities).filter((opened) => opened !== name);
  connection.setPreferences({ openAbilities: isOpen ? [...others, name] : others });
}

export function closedAbility(name: string): Problem {
  const message = `The ability ${name} is closed. The admin can open it under Sites, Abilities in Paneldesk.`;
  return new Problem('ability_closed', message, { name });
}
