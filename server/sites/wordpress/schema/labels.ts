import type { Field } from '../../contract/panel.ts';

const OPTION_LABELS: Record<string, string> = {
  publish: 'Published',
  future: 'Scheduled',
  pending: 'Pending review',
  hold: 'Pending',
  post_type: 'Page or post',
  post_type_archive: 'Archive',
  taxonomy: 'Category or tag',
  custom: 'Link',
  _blank: 'New tab',
  '': 'Default',
};

export function worded(name: string): string {
  const words = name.replaceAll(/[_-]+/g, ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function optionLabel(value: string): string {
  return Object.hasOwn(OPTION_LABELS, value) ? OPTION_LABELS[value]! : worded(value);
}

export function choiceOf(values: (string | number)[]): Pick<Field, 'type' | 'options'> {
  return { type: 'select', options: values.map((value) => ({ value, label: optionLabel(String(value)) })) };
}
