import { unlessRefused } from '../../common/problem.ts';
import { estimatedCost, NEEDS_DATABASE } from '../guard/cost.ts';
import { refusal, render } from '../guard/lexer.ts';
import { MAX_FORWARDED_COST, MAX_FORWARDED_RECURSION } from '../limits.ts';
import { quoteName } from '../quoting.ts';
import type { Row, VettedStatement } from './sql-source.ts';

type Ask = (sql: string) => Promise<{ rows: Row[]; isCut: boolean }>;

/** Nothing where the server does not know the statement. */
function firstRow(ask: Ask, sql: string): Promise<Row | undefined> {
  return ask(sql).then(({ rows }) => rows[0], unlessRefused);
}

async function keepsTimeLimit(ask: Ask): Promise<boolean> {
  return (await firstRow(ask, "SHOW VARIABLES LIKE 'max_execution_time'")) !== undefined;
}

/** A plan cannot know how far a recursion grows, so each derived table is taken to have `derivedRows` at least. */
async function isCostly(ask: Ask, sql: string, statement: VettedStatement, derivedRows = 1): Promise<boolean> {
  let plan = statement.isQuery ? await ask(`EXPLAIN ${sql}`) : undefined;
  // Recent versions of MySQL draw a tree unless they are asked for the table.
  if (plan?.rows[0]?.EXPLAIN !== undefined) plan = await ask(`EXPLAIN FORMAT=TRADITIONAL ${sql}`);
  const cost = plan && !plan.isCut ? estimatedCost(plan.rows, statement.selectDepth, derivedRows) : undefined;
  return cost === undefined ? statement.looseJoins > 1 : cost > MAX_FORWARDED_COST;
}

/**
 * Runs the recursive CTE alone, under MariaDB's ROWS EXAMINED. Past that limit no row comes back, and a warning is
 * the only sign that the server stopped at its own limit of rounds.
 */
async function recursionEndsSoon(ask: Ask, sql: string, statement: VettedStatement): Promise<boolean> {
  const [cte, another] = statement.recursions;
  if (another || !cte?.isOutermost) return false;
  const rows = `${render(statement.tokens.slice(0, cte.end + 1))} SELECT 1 FROM ${quoteName(cte.name)}`;
  const trial = `SELECT COUNT(*) AS size, @@warning_count AS warnings FROM (${rows} LIMIT ${MAX_FORWARDED_RECURSION}) AS trial`;
  if (await isCostly(ask, trial, statement)) return false;
  const outcome = await firstRow(ask, `${trial} LIMIT 1 ROWS EXAMINED ${MAX_FORWARDED_RECURSION}`);
  if (!outcome || Number(outcome.warnings) !== 0) return false;
  return !(await isCostly(ask, sql, statement, Number(outcome.size)));
}

/** The first rows of one table come at once, however many follow. */
function isPeek({ tokens }: VettedStatement): boolean {
  return tokens.length <= 6 && tokens[1]?.key === '*' && (tokens[4]?.key ?? 'LIMIT') === 'LIMIT';
}

/** Where the site's database would not stop a forwarded statement in time, it is judged before it runs. */
export async function refuseUnstoppable(ask: Ask, sql: string, statement: VettedStatement): Promise<void> {
  const { tokens, sourceCount, recursions, isQuery } = statement;
  if (recursions.length > 0) {
    if ((await keepsTimeLimit(ask)) || (await recursionEndsSoon(ask, sql, statement))) return;
    throw refusal(
      `This recursion could keep the site busy for long, or be cut short unnoticed. Use one recursive CTE, in the opening WITH, with fewer rounds and rows and no value that draws a warning. ${NEEDS_DATABASE}`,
      'sql_too_costly',
    );
  }
  if (sourceCount === 0 || isPeek(statement) || /^(EXPLAIN|DESC)/.test(tokens[0]!.key)) return;
  if ((await isCostly(ask, sql, statement)) && !(isQuery && (await keepsTimeLimit(ask))))
    throw refusal(
      'This query could keep the site busy for long, and could not be stopped there. Join with ON, and narrow it with WHERE, on indexed columns.',
      'sql_too_costly',
    );
}
