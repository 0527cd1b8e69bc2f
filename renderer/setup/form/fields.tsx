import { Button, Group, Input, PasswordInput, SegmentedControl, Switch, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { type Draft, isSaved, type KeyFor } from './draft.ts';
import classes from '../setup.module.css';
import { useFormStrings } from './strings.ts';

export interface Form {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  /** Faults are pointed out only once the user has tried to go on. */
  showsFaults: boolean;
}

type Label = Parameters<ReturnType<typeof useFormStrings>>[0];

interface FieldProps {
  form: Form;
  name: KeyFor<string> & Label;
  hint?: string;
  placeholder?: string;
  optional?: boolean;
  /** Makes it a whole number from 1 to this. */
  max?: number;
  maxLength?: number;
  /** For words rather than for names that a machine reads. */
  isProse?: boolean;
  /** What stops being true when this field changes. */
  resets?: Partial<Draft>;
}

/** A field's own `required` and `data-faulty` let the form find what is amiss among the fields that are shown. */
function useField({ form, name, hint, placeholder, optional, max, maxLength, isProse, resets }: FieldProps): object {
  const t = useFormStrings();
  const value = form.draft[name];
  const isKept = isSaved(form.draft, name);
  const isMissing = !optional && !isKept && value.trim() === '';
  const isMisfit = max !== undefined && !(/^\d+$/.test(value.trim()) && Number(value) >= 1 && Number(value) <= max);
  const fault = isMissing ? t('missing') : isMisfit ? t('notNumber') : undefined;
  return {
    label: t(name),
    description: isKept ? t('saved') : name in form.draft.saved ? t('dropped') : hint,
    inputWrapperOrder: ['label', 'input', 'error', 'description'],
    placeholder: isKept ? '••••••••••••' : placeholder,
    value,
    maxLength,
    error: form.showsFaults && fault,
    'data-faulty': fault && true,
    inputMode: max === undefined ? undefined : 'numeric',
    autoComplete: 'off',
    spellCheck: false,
    classNames: isProse ? undefined : { input: classes.latin, innerInput: classes.latin },
    onChange: ({ target }: { target: HTMLInputElement }) => form.change({ ...resets, [name]: target.value }),
  };
}

export function Field(props: FieldProps): ReactNode {
  return <TextInput {...useField(props)} />;
}

export function SecretField(props: FieldProps): ReactNode {
  const t = useFormStrings();
  return <PasswordInput {...useField(props)} visibilityToggleButtonProps={{ 'aria-label': t('reveal') }} />;
}

/** A browser does not tell where a file is, so there its path is typed. */
export function FileField({ kind, ...props }: FieldProps & { kind: 'ssh-key' | 'any' }): ReactNode {
  const t = useFormStrings();
  const { form, name } = props;
  async function choose(): Promise<void> {
    const path = await window.paneldesk?.chooseFile({ kind, title: t(name) });
    if (path) form.change({ [name]: path });
  }
  return (
    <TextInput
      {...useField(props)}
      inputContainer={(input) => (
        <Group gap="xs" wrap="nowrap" align="flex-start" className={classes.picker}>
          {input}
          {window.paneldesk && (
            <Button variant="default" onClick={() => void choose()}>
              {t('browse')}
            </Button>
          )}
        </Group>
      )}
    />
  );
}

export function Toggle({ form, name, hint }: { form: Form; name: KeyFor<boolean> & Label; hint?: string }): ReactNode {
  const t = useFormStrings();
  return (
    <Switch
      label={t(name)}
      description={hint}
      checked={form.draft[name]}
      onChange={({ target }) => form.change({ [name]: target.checked })}
    />
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  hint?: string;
  value: Value;
  options: Record<Value, string>;
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>({ label, hint, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <Input.Wrapper
      label={label}
      labelElement="div"
      description={hint}
      inputWrapperOrder={['label', 'input', 'description']}
    >
      <SegmentedControl
        fullWidth
        my={4}
        aria-label={label}
        value={value}
        data={Object.entries<string>(options).map(([option, text]) => ({ value: option, label: text }))}
        onChange={(chosen) => onChange(chosen as Value)}
      />
    </Input.Wrapper>
  );
}
