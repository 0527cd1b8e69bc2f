import type { Role } from '../../text/role.ts';
import type { FieldType } from './panel.ts';

/** The roles that follow from a type alone. Of text, numbers and data, only a driver can say what they hold. */
export const ROLE_OF_TYPE: Partial<Record<FieldType, Role>> = {
  html: 'document',
  boolean: 'choice',
  select: 'choice',
  date: 'identifier',
  color: 'identifier',
  reference: 'record',
  file: 'file',
  gallery: 'file',
};
