import type { Duplex } from 'node:stream';
import type { Connection, ConnectionOptions, FieldPacket, ResultSetHeader } from 'mysql2';
import type { Json } from '../../common/json.ts';
import type { Problem } from '../../common/problem.ts';
import { linkLost, statementFailure } from '../failures.ts';
import type { SqlParameter } from '../site-database.ts';
import type { Row } from '../sources/sql-source.ts';
import { rowReader } from './values.ts';

const LOGIN_LIMIT_MS = 8000;

/** One logged-in connection. It runs one statement at a time, and is never repaired once broken. */
export class Link {
  readonly #connection: Connection;
  readonly #stream: Duplex;
  #failStatement: ((problem: Problem) => void) | undefined;
  broken = false;
  bytesRead = 0;
  isMariaDb = false;

  private constructor(connection: Connection, stream: Duplex) {
    this.#connection = connection;
    this.#stream = stream;
    connection.on('error', (error) => this.destroy(statementFailure(error)));
    stream.on('close', () => this.destroy());
  }

  /** Rejects with the driver's own error. */
  static async open(dial: () => Promise<Duplex>, options: ConnectionOptions): Promise<Link> {
    const { default: mysql } = await import('mysql2');
    const stream = await dial();
    const connection = mysql.createConnection({
      ...options,
      stream,
      connectTimeout: LOGIN_LIMIT_MS,
      flags: ['-LOCAL_FILES'],
      rowsAsArray: true,
      disableEval: true,
      supportBigNumbers: true,
      dateStrings: true,
      jsonStrings: true,
      trace: false,
    });
    const link = new Link(connection, stream);
    const greeting = await new Promise<{ serverVersion: string }>((resolve, reject) =>
      connection.once('connect', resolve).once('error', reject),
    );
    link.isMariaDb = /mariadb/i.test(greeting.serverVersion);
    // After the login this is the TLS socket, where there is one.
    (connection as Connection & { stream: Duplex }).stream.on('data', (chunk: Buffer) => {
      link.bytesRead += chunk.length;
    });
    return link;
  }

  get threadId(): number {
    return this.#connection.threadId;
  }

  run(sql: string, parameters?: SqlParameter[], onRow?: (row: Row) => void): Promise<ResultSetHeader | undefined> {
    if (this.broken) return Promise.reject(linkLost());
    return new Promise((resolve, reject) => {
      let read: ReturnType<typeof rowReader> | undefined;
      let header: ResultSetHeader | undefined;
      this.#failStatement = reject;
      this.#connection
        .query(sql, parameters)
        .on('fields', (fields: unknown) => (read = fields ? rowReader(fields as FieldPacket[]) : undefined))
        .on('result', (result: unknown) => {
          if (!read) header = result as ResultSetHeader;
          else if (!this.broken) onRow?.(read(result as Json[]));
        })
        .on('error', (error) => {
          const problem = statementFailure(error);
          if (problem.code === 'sql_failed') reject(problem);
          else this.destroy(problem);
        })
        .on('end', () => resolve(header));
    });
  }

  async select(sql: string, parameters?: SqlParameter[]): Promise<Row[]> {
    const rows: Row[] = [];
    await this.run(sql, parameters, (row) => rows.push(row));
    return rows;
  }

  /** Says goodbye first, so that the server does not log an aborted connection. */
  close(): void {
    if (!this.broken) this.#connection.end();
    this.destroy();
  }

  destroy(problem: Problem = linkLost()): void {
    if (this.broken) return;
    this.broken = true;
    this.#failStatement?.(problem);
    this.#connection.destroy();
    this.#stream.destroy();
  }
}
