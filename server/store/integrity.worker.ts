// Prints what SQLite's own check says of the database that is named.
import Database from 'better-sqlite3';

try {
  const database = new Database(process.argv[2], { readonly: true });
  process.stdout.write(String(database.pragma('quick_check(1)', { simple: true })));
} catch (error) {
  if (!(error instanceof Database.SqliteError && /CORRUPT|NOTADB/.test(error.code))) throw error;
  process.stdout.write(error.message);
}
