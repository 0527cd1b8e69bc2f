import { isUtf8 } from 'node:buffer';
import type { FieldPacket } from 'mysql2';
import type { Json } from '../../common/json.ts';
import type { Row } from '../sources/sql-source.ts';

const BIT_TYPE = 16;
const READS_AS_BINARY = /^0x|[^\P{Cc}\t\r\n]/u;

function fromBytes(bytes: Buffer, field: FieldPacket): Json {
  if (field.columnType === BIT_TYPE) {
    const bits = BigInt(`0x0${bytes.toString('hex')}`);
    return bits <= Number.MAX_SAFE_INTEGER ? Number(bits) : String(bits);
  }
  const text = isUtf8(bytes) ? bytes.toString() : undefined;
  return text === undefined || READS_AS_BINARY.test(text) ? `0x${bytes.toString('hex')}` : text;
}

/** A repeated name gets a number (`id`, `id_2`), so that no column hides another. */
function distinctNames(names: string[]): string[] {
  const original = new Set(names);
  const lastNumber = new Map<string, number>();
  return names.map((name) => {
    let number = (lastNumber.get(name) ?? 0) + 1;
    while (number > 1 && original.has(`${name}_${number}`)) number++;
    lastNumber.set(name, number);
    return number === 1 ? name : `${name}_${number}`;
  });
}

export function rowReader(fields: FieldPacket[]): (cells: (Json | Buffer)[]) => Row {
  const names = distinctNames(fields.map((field) => field.name));
  return (cells) =>
    Object.fromEntries(
      cells.map((cell, at) => [names[at]!, Buffer.isBuffer(cell) ? fromBytes(cell, fields[at]!) : cell]),
    );
}
