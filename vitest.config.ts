import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/isolate-user.ts'],
    // The tests in test/plugins share one site, on which they switch plugins on and off.
    fileParallelism: !process.env.PLUGIN_SITE_FILE,
    // Real servers start inside hooks, often on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 240_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
  },
});
