export const TIME_LIMIT_MS = 10_000;
export const MAX_ROWS = 500;
export const MAX_CELL_CHARACTERS = 400;
export const MAX_ANSWER_BYTES = 20_000;

export const MAX_SQL_CHARACTERS = 100_000;
export const MAX_NESTING = 64;
/** Mentions of tables and functions in one statement. */
export const MAX_REFERENCES = 1000;
/** Tables, views and stored functions that one statement may reach, directly or not. */
export const MAX_LOOKUPS = 100;
/** Bytes read from the server for one answer, and so the largest row. */
export const MAX_READ_BYTES = 32 * 1024 * 1024;
/** Row combinations that a forwarded query may visit, by the server's own estimate. */
export const MAX_FORWARDED_COST = 50_000_000;
/** Rows that the trial run of a forwarded recursion may read and write. */
export const MAX_FORWARDED_RECURSION = 200_000;
/** The length that a forwarded query may ask of REPEAT, SPACE, LPAD or RPAD. */
export const MAX_FORWARDED_FILL = 100_000;
