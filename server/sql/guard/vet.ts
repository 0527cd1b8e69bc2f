import type { SqlSource, VettedStatement } from '../sources/sql-source.ts';
import { type Choice, foldName } from './access.ts';
import { makesHugeText, NEEDS_DATABASE } from './cost.ts';
import { isCatalogue } from './information-schema.ts';
import { Inspection } from './inspection.ts';
import { refusal, render, type Token, tokenize } from './lexer.ts';
import { type Outline, outline } from './outline.ts';
import { lowerLimit, renameSubject } from './rewrite.ts';
import { readStatement, type Statement } from './statement.ts';

export interface Verdict {
  statement: VettedStatement;
  screen: Statement['screen'];
  corrected: Map<string, string>;
}

/** A closed table's structure is no secret, but a linked table's definition may hold a remote password. */
async function admitSubject({ head, subject }: Statement, inspection: Inspection): Promise<void> {
  if (!subject || isCatalogue(subject)) return;
  const { name, kind } = await inspection.resolve(subject);
  if (kind === 'linked' && head[1]?.key === 'CREATE')
    throw refusal(`The definition of ${name} may hold a password. Use DESCRIBE.`, 'sql_closed');
  renameSubject(head, subject, name);
}

/** The rewritten SQL is read afresh, so that no slip in rewriting can send a table or a call that was not judged. */
function requireSameReach(judged: Outline, rewritten: Token[], corrected: Map<string, string>): void {
  const reach = ({ tables, calls, expandsColumns }: Outline): string =>
    JSON.stringify([expandsColumns, [...tables, ...calls].map(({ name }) => foldName(corrected.get(name) ?? name))]);
  const sent = outline(tokenize(render(rewritten)));
  const gainsSchema = sent.tables.some(({ schema }, at) => schema && schema !== judged.tables[at]?.schema);
  if (gainsSchema || reach(sent) !== reach(judged))
    throw refusal('The statement cannot be sent safely as it is spelt. Name its tables and columns plainly.');
}

/** Refuses whatever could write, lock, touch files, wait or reach closed data, and gives what is to be sent. */
export async function vet(sql: string, source: SqlSource, choices: Choice[]): Promise<Verdict> {
  const statement = readStatement(sql);
  const { form, head, body } = statement;
  const inspection = new Inspection(source, choices);
  await inspection.requireOwnSchema(statement.schema);
  await admitSubject(statement, inspection);
  const typed = body.map(({ text }) => text);
  const judged = await inspection.admit(body);
  if (body.some(({ text }, at) => text !== typed[at])) requireSameReach(judged, body, inspection.corrected);
  const { sourceCount, looseJoins, selectDepth, recursions } = judged;
  const usesVariables = body.some(({ kind, value }) => kind === 'variable' && !value.startsWith('@@'));

  if (source.forwarded && usesVariables)
    throw refusal(`A variable could outlive a query that the site runs. ${NEEDS_DATABASE}`);
  const runsUntimed = form !== 'query' && (head[1]?.key === 'ANALYZE' || recursions.length > 0);
  if (source.forwarded && (runsUntimed || makesHugeText(body)))
    throw refusal(
      `The site cannot be made to stop a long query, so ANALYZE, recursion outside a SELECT and text of unbounded length are closed. ${NEEDS_DATABASE}`,
    );
  if (form === 'query') lowerLimit(body);

  const leavesState = usesVariables || inspection.runsStoredCode;
  return {
    statement: {
      tokens: [...head, ...body],
      isQuery: form === 'query',
      leavesState,
      sourceCount,
      looseJoins,
      selectDepth,
      recursions,
    },
    screen: statement.screen,
    corrected: inspection.corrected,
  };
}
