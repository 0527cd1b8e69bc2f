import { extname } from 'node:path';
import type { Database } from './database/database.ts';
import type { Row } from './database/engine.ts';

export async function storeFile(db: Database, name: string, content: Buffer, caption: Row = {}): Promise<number> {
  const id = await db.insert('CRM_storage', {
    name,
    ext: extname(name).slice(1).toLowerCase(),
    size: content.length,
    description: '',
    date_created: await db.time(),
    ...caption,
  });
  await db.insert('CRM_storage_files', { id, base64: content.toString('base64') });
  return id;
}

export function filePath(id: number | string, name: string): string {
  return `/storage/${id}/${encodeURIComponent(name)}`;
}
