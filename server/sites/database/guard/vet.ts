import type { SqlSource, VettedStatement } from '../sql-source.ts';
import type { Choice } from './access.ts';
import { makesHugeText } from './cost.ts';
import { Inspection, isCatalogue } from './inspection.ts';
import { refusal } from './lexer.ts';
import { lowerLimit, renameSubject } from './rewrite.ts';
import { readStatement, type Statement } from './statement.ts';

export interface Verdict {
  statement: VettedStatement;
  screen: Statement['screen'];
  corrected: Map<string, string>;
}

const NEEDS_DATABASE = "It would run if the site's database were added to this connection in Paneldesk.";

/** A closed table's structure is no secret, but a linked table's definition may hold a remote password. */
async function admitSubject({ head, subject }: Statement, inspection: Inspection): Promise<void> {
  if (!subject || isCatalogue(subject)) return;
  const { name, kind } = await inspection.resolve(subject);
  if (kind === 'linked' && head[1]?.key === 'CREATE')
    throw refusal(`The definition of ${name} may hold a password. Use DESCRIBE.`, 'sql_closed');
  renameSubject(head, subject, name);
}

/** Refuses whatever could write, lock, touch files, wait or reach closed data, and gives what is to be sent. */
export async function vet(sql: string, source: SqlSource, choices: Choice[]): Promise<Verdict> {
  const statement = readStatement(sql);
  const { form, head, body } = statement;
  const inspection = new Inspection(source, choices);
  await inspection.requireOwnSchema(statement.schema);
  await admitSubject(statement, inspection);
  const { sourceCount, looseJoins, selectDepth, isRecursive } = await inspection.admit(body);
  const usesVariables = body.some(({ kind, value }) => kind === 'variable' && !value.startsWith('@@'));

  if (source.forwarded && usesVariables)
    throw refusal(`A variable could outlive a query that the site runs. ${NEEDS_DATABASE}`);
  if (source.forwarded && (isRecursive || makesHugeText(body) || (form === 'explain' && head[1]?.key === 'ANALYZE')))
    throw refusal(
      `The site cannot be made to stop a long query, so recursion, ANALYZE and text of unbounded length are closed. ${NEEDS_DATABASE}`,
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
    },
    screen: statement.screen,
    corrected: inspection.corrected,
  };
}
