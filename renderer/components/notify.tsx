import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { i18next } from '../i18n/language.ts';
import { ProblemText } from './states.tsx';

function closeButton(): { 'aria-label': string } {
  return { 'aria-label': i18next.t('close', { ns: 'common' }) };
}

export function notifyDone(message: ReactNode): void {
  notifications.show({ message, color: 'teal', role: 'status', closeButtonProps: closeButton() });
}

/** Stays until it is closed. */
export function notifyCaution(message: ReactNode): void {
  notifications.show({ message, color: 'orange', autoClose: false, closeButtonProps: closeButton() });
}

export function notifyProblem(error: unknown): void {
  notifications.show({
    title: i18next.t('failed', { ns: 'common' }),
    message: <ProblemText error={error} />,
    color: 'red',
    autoClose: 15_000,
    closeButtonProps: closeButton(),
  });
}
