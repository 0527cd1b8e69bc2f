import { pairBrackets, refusal, type Token } from './lexer.ts';

/** Server settings that may hold a password or a key. */
export const SECRET_SETTING =
  /passw|pwd|secret|token(?!_size)|_auth|filekey|(?<!primary)_key$|^init_|^wsrep_(sst|provider)/i;

const WRITES = 'Only reading is allowed here. Change records with the panel tools, such as save_record.';
const LOCKS = 'A query may not lock rows. Remove FOR UPDATE, FOR SHARE or LOCK IN SHARE MODE.';

/** Refuses the clauses by which a SELECT does more than read. In a stored function, INTO may fill its own variables. */
export function refuseEffects(tokens: Token[], { inFunction = false } = {}): void {
  for (const [at, { key, kind, value }] of tokens.entries()) {
    const next = tokens[at + 1]?.key ?? '';
    if (key === 'LOCK' || (key === 'FOR' && (next === 'UPDATE' || next === 'SHARE'))) throw refusal(LOCKS);
    if (key === 'UPDATE' || key === 'DELETE' || ((key === 'INSERT' || key === 'REPLACE') && next !== '('))
      throw refusal(`${WRITES} If ${value} is a column, put it in backticks.`);
    if (key === 'INTO' && (!inFunction || next === 'OUTFILE' || next === 'DUMPFILE'))
      throw refusal('INTO writes to a file or a variable. Remove it: the rows come back in the answer.');
    if (key === 'PROCEDURE') throw refusal('A query may not run a procedure.');
    // The second form is MariaDB's, under its ORACLE mode.
    if ((key === 'VALUE' && next === 'FOR') || (tokens[at - 1]?.key === '.' && /^nextval$/i.test(value)))
      throw refusal('A query may not advance a sequence.');
    // A server reads `@@global . name` as one setting.
    if (kind === 'variable' && next === '.') throw refusal(`Write the name after ${value} with no gap.`, 'sql_syntax');
    if (kind === 'variable' && value.startsWith('@@') && SECRET_SETTING.test(value.replace(/^.*[@.]/, '')))
      throw refusal(`${value} may hold a credential, so it is closed.`, 'sql_closed');
  }
}

const OPENS_BLOCK =
  /^((\w+ : )?(BEGIN |LOOP |WHILE (?:(?!CASE |DO )\S+ )+DO )|ELSE |(ELSE)?IF (?:(?!CASE |THEN )\S+ )+THEN )+/;
const PLAIN_STEP =
  /^(RETURN |SELECT |END (IF |WHILE |LOOP )?(\w+ )?$|(LEAVE|ITERATE) \w+ $|DECLARE (?!.*(HANDLER|CURSOR) )|SET \S+ :?= [^,]*$| $)/;

function isPlainStep(step: Token[]): boolean {
  const partners = pairBrackets(step);
  const outer: string[] = [];
  for (let at = 0; at < step.length; at = (partners[at] ?? at) + 1) outer.push(step[at]!.key || 'name');
  return PLAIN_STEP.test(`${outer.join(' ')} `.replace(OPENS_BLOCK, ''));
}

/** A stored function may only compute: any other statement in it could act on the server. */
export function onlyComputes(body: Token[]): boolean {
  const start = body.findIndex(({ key }) => key === 'RETURN' || key === 'BEGIN' || key === ';');
  if (start < 0 || body[start]?.key === ';' || body.some(({ kind }) => kind === 'variable')) return false;
  const steps: Token[][] = [[]];
  for (const token of body.slice(start)) {
    if (token.key === ';') steps.push([]);
    else steps.at(-1)!.push(token);
  }
  return steps.every(isPlainStep);
}
