import type { IncomingMessage, ServerResponse } from 'node:http';
import { parseBoundedJson } from '../common/input/bounded-json.ts';
import type { Json } from '../common/json.ts';
import { Problem } from '../common/problem.ts';

const MEGABYTE = 2 ** 20;
/** Room for a photo sent as base64. */
export const MAX_REQUEST_MEGABYTES = 48;
/** Of one agent's large requests that are still unanswered. */
export const MAX_MEGABYTES_AT_ONCE = 128;
/** Read from anyone, since a notification or a malformed message is answered before its token is asked for. */
const SMALL_BYTES = 64 * 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });

function parse(chunks: Buffer[]): Json {
  try {
    return parseBoundedJson(utf8.decode(Buffer.concat(chunks)));
  } catch (error) {
    throw error instanceof Problem ? error : new Problem('not_json', 'The body is not valid JSON in UTF-8.');
  }
}

/** Reads the bodies of MCP requests, and bounds the memory that they take. */
export class RequestBodies {
  readonly #heldBytes = new Map<number, number>();

  /** `sender` is asked for the agent's id once a body proves large, and throws if there is no such agent. */
  read(request: IncomingMessage, response: ServerResponse, sender: () => number): Promise<Json> {
    const chunks: Buffer[] = [];
    let [bytes, held] = [0, 0];
    let agentId: number | undefined;
    let refusal: Error | undefined;
    const hold = (wanted: number): number => {
      if (agentId === undefined) return 0;
      const total = (this.#heldBytes.get(agentId) ?? 0) + wanted - held;
      this.#heldBytes.set(agentId, total);
      held = wanted;
      return total;
    };
    const admit = (): void => {
      agentId ??= sender();
      if (bytes > MAX_REQUEST_MEGABYTES * MEGABYTE) {
        const message = `A request may be ${MAX_REQUEST_MEGABYTES} MB at most. Import large files by path or url.`;
        throw new Problem('request_too_large', message);
      }
      if (hold(bytes) > MAX_MEGABYTES_AT_ONCE * MEGABYTE) {
        const message = `An agent may have ${MAX_MEGABYTES_AT_ONCE} MB of requests under way. Send large ones one after another.`;
        throw new Problem('too_much_at_once', message);
      }
    };
    response.once('close', () => hold(0));

    // A refused body is read to its end and dropped, or its sender would see a reset in place of the reason.
    request.on('data', (chunk: Buffer) => {
      if (refusal) return;
      chunks.push(chunk);
      bytes += chunk.length;
      try {
        if (bytes > SMALL_BYTES) admit();
      } catch (error) {
        refusal = error as Error;
        chunks.length = 0;
        hold(0);
      }
    });
    return new Promise<void>((resolve, reject) =>
      request.once('end', () => (refusal ? reject(refusal) : resolve())),
    ).then(() => parse(chunks.splice(0)));
  }
}
