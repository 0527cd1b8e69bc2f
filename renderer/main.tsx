import '@fontsource-variable/heebo/index.css';
import '@fontsource-variable/inter/index.css';
import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './shell/global.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { queryClient } from './api/client.ts';
import { App } from './shell/app.tsx';
import { Appearance } from './shell/appearance.tsx';

createRoot(document.querySelector('#root')!).render(
  <QueryClientProvider client={queryClient}>
    <Appearance>
      <Router hook={useHashLocation}>
        <App />
      </Router>
    </Appearance>
  </QueryClientProvider>,
);
