import { createHash, randomBytes } from 'node:crypto';
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Release, unpackedWordPress } from '../../scripts/debian-wordpress.ts';
import { type Account, type SqlServer, cachedFolder, run } from './mariadb.ts';
import { lacks } from './programs.ts';

const PHP_FILES = join(import.meta.dirname, 'wordpress');
const BLOCK_THEMES = ['twentytwentyfive', 'twentytwentyfour', 'twentytwentythree', 'twentytwentytwo'];

const SOURCES = {
  newest: { variable: 'WORDPRESS_FOLDER', title: 'WordPress' },
  oldest: { variable: 'OLDEST_WORDPRESS_FOLDER', title: 'WordPress 6.1' },
};

const sourceOf = (release: Release) => process.env[SOURCES[release].variable] || unpackedWordPress(release);
const themeIn = (code: string) => BLOCK_THEMES.find((name) => existsSync(join(code, 'wp-content/themes', name)));

export function lacksRelease(release: Release) {
  const { title, variable } = SOURCES[release];
  const what = `${title} with its default theme (\`npm test\` gets it on Debian; elsewhere unpack it and set ${variable})`;
  return lacks(what, themeIn(sourceOf(release)));
}

/** Fills a site's own wp-content, and gives the environment that makes the shared `code` serve that site. */
export function siteEnvironment(code: string, content: string, database: Account, path: string) {
  cpSync(join(PHP_FILES, 'test-site.php'), join(content, 'mu-plugins/test-site.php'));
  symlinkSync(join(code, 'wp-content/themes'), join(content, 'themes'));
  return { ...process.env, TEST_SITE: JSON.stringify({ database, content, path, theme: themeIn(code) }) };
}

/** WordPress's code, and the tables of a fresh installation. */
export function installedTemplate(mariadb: SqlServer, release: Release) {
  const source = sourceOf(release);
  const hash = createHash('sha256').update(readFileSync(join(source, 'wp-includes/version.php')));
  hash.update(themeIn(source)!);
  for (const name of readdirSync(PHP_FILES)) hash.update(readFileSync(join(PHP_FILES, name)));
  return cachedFolder(`wordpress-${hash.digest('hex').slice(0, 12)}`, async (folder) => {
    const code = join(folder, 'code');
    // Debian links libraries out of the tree, and its wp-config.php reads system-wide settings.
    await run('cp', ['-rL', source, code]);
    cpSync(join(PHP_FILES, 'wp-config.php'), join(code, 'wp-config.php'));
    const content = join(folder, 'content');
    const database = await mariadb.createDatabase(`template_${randomBytes(4).toString('hex')}`);
    const env = siteEnvironment(code, content, database, '');
    await run('php', [join(PHP_FILES, 'install.php'), code, join(folder, 'installed.json')], { env });
    rmSync(content, { recursive: true });
  });
}
