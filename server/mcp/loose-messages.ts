import { LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/server';
import { isObject, type Json, type JsonObject } from '../common/json.ts';

/** PHP writes an empty object as `[]`, and many clients send null for what they leave out. */
function isBlank(value: Json | undefined): boolean {
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

/** Fills in what a script leaves out of a message, and the SDK would refuse it for. */
export function completed({ params, ...message }: JsonObject): JsonObject {
  if (message.method !== 'initialize') return isBlank(params) ? message : { ...message, params };
  const given = Object.entries(isObject(params) ? params : {}).filter(([, value]) => !isBlank(value));
  const { clientInfo, ...rest } = Object.fromEntries(given);
  return {
    ...message,
    params: {
      protocolVersion: LATEST_PROTOCOL_VERSION,
      capabilities: {},
      ...rest,
      clientInfo: { name: '', version: '', ...(isObject(clientInfo) && clientInfo) },
    },
  };
}

/** The SDK refuses arguments that are no object, but they are the toolbox's to refuse: as a tool's error, and logged. */
export function takeArguments({ method, params }: JsonObject): Json | undefined {
  if (method !== 'tools/call' || !isObject(params)) return undefined;
  const given = params.arguments;
  if (!isObject(given)) delete params.arguments;
  return isBlank(given) ? undefined : given;
}
