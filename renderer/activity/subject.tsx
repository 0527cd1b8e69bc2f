import { skipToken, useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import type { LoggedCall } from '../../server/agents/activity.ts';
import { asList, asObject, asText, type Json, type JsonObject } from '../../server/common/json.ts';
import { readDocument } from '../../server/text/documents/document.ts';
import { api } from '../api/client.ts';
import { Name } from '../components/name.tsx';
import { plainWords } from '../components/written-text.tsx';
import { labelled } from '../i18n/labels.ts';

/** Arguments that hold words which a person may have said to the agent. */
const WORDED = ['q', 'text', 'query', 'prompt', 'title', 'filename', 'key'];
const LONGEST = 150;

/** The log may have cut them short, and then they are no longer JSON. */
export function argumentsOf(call: LoggedCall): Json | undefined {
  try {
    return JSON.parse(call.arguments) as Json;
  } catch {
    return undefined;
  }
}

function read(value: Json | undefined): string {
  return readDocument(asText(value), 'prose')
    .parts.flatMap(({ role, text }) => (role === 'prose' || role === 'address' ? text : []))
    .join(' ')
    .slice(0, LONGEST);
}

function wordsIn(given: JsonObject): string[] {
  const [edit = given] = asList(given.edits).map(asObject);
  const replacement = edit.find === undefined ? '' : `${read(edit.find)} → ${read(edit.replace)}`;
  return [
    replacement,
    labelled(read(given.action)),
    plainWords(asText(given.message)),
    ...WORDED.map((name) => read(given[name])),
  ];
}

interface SubjectProps {
  call: LoggedCall;
  /** Of the write that it made. */
  title?: string;
  cause?: string | null;
}

/** What a call was about, by the names that the site's own screens use. */
export function Subject({ call, title, cause }: SubjectProps): ReactNode {
  const given = asObject(argumentsOf(call));
  const [panel, id] = [asText(given.panel), given.id];
  const fields = [...Object.keys(asObject(given.fields)), asText(given.field)];
  const named = {
    siteId: call.siteId,
    panel,
    id: typeof id === 'number' || typeof id === 'string' ? id : undefined,
    fields,
  };
  const { data: names } = useQuery(api.activity.names.queryOptions(panel ? named : skipToken));
  const parts = [
    cause,
    given.find === undefined && (title ?? names?.record),
    names && labelled(names.panel),
    names?.fields.map(labelled).join(', '),
    ...wordsIn(given),
  ];
  return [...new Set(parts.filter((part) => typeof part === 'string' && part !== ''))].map((part, index) => (
    <Fragment key={index}>
      {index > 0 && ' · '}
      <Name>{part as string}</Name>
    </Fragment>
  ));
}
