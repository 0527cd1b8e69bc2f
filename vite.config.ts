import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: fileURLToPath(new URL('renderer', import.meta.url)),
  plugins: [react()],
  worker: { format: 'es' },
  build: {
    outDir: fileURLToPath(new URL('dist/renderer', import.meta.url)),
    emptyOutDir: true,
    // The page's content security policy takes no font from a data: address.
    assetsInlineLimit: 0,
    // A screen's own styles are asked for only once, so a restart of the server at that moment would leave it bare.
    cssCodeSplit: false,
    // The page is loaded from this machine, so neither download size nor compression matters.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
});
