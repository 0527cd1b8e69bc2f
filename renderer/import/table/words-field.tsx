import { useDebouncedCallback } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { TYPING_PAUSE_MS } from '../../components/lists/typing-pause.ts';
import { MAX_WORDS_LENGTH } from '../../library/caption.ts';
import classes from './table.module.css';

interface WordsFieldProps {
  label: string;
  placeholder: string;
  value: string;
  lines: number;
  isMissing: boolean;
  onSave: (text: string) => Promise<void>;
}

/** Saves as it is typed in, and when it is left or scrolled away. */
export function WordsField({ label, placeholder, value, lines, isMissing, onSave }: WordsFieldProps): ReactNode {
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  const [hasFocus, setHasFocus] = useState(false);
  const save = useDebouncedCallback((text: string) => void onSave(text).catch(() => setTyped(undefined)), {
    delay: TYPING_PAUSE_MS,
    flushOnUnmount: true,
  });
  // Once the field is left, what was typed shows only until the stored words have moved on.
  if (typed && !hasFocus && (typed.over !== value || typed.text.trim() === value)) setTyped(undefined);
  const text = typed?.text ?? value;
  return (
    <textarea
      className={classes.words}
      aria-label={label}
      placeholder={placeholder}
      title={text}
      rows={lines}
      wrap={lines > 1 ? 'soft' : 'off'}
      dir={text ? 'auto' : undefined}
      maxLength={MAX_WORDS_LENGTH}
      data-missing={(isMissing && !text) || undefined}
      value={text}
      onFocus={() => setHasFocus(true)}
      onBlur={() => {
        setHasFocus(false);
        setTyped(typed && { ...typed, over: value });
        save.flush();
      }}
      onChange={({ target }) => {
        const next = lines > 1 ? target.value : target.value.replaceAll(/\s*\n\s*/g, ' ');
        setTyped({ text: next, over: value });
        save(next);
      }}
    />
  );
}
