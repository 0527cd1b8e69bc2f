import { type GetPromptResult, INVALID_PARAMS, type Prompt, ProtocolError } from '@modelcontextprotocol/server';
import type { Agent } from '../../agents/agent.ts';
import type { Core } from '../../core.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { type Job, type PromptText, TEXTS } from './texts.ts';

type Language = keyof typeof TEXTS;

const NEEDED_TOOLS: Record<Job, string[]> = {
  write_alt_texts: ['audit_site', 'view_media', 'set_field'],
  fix_broken_links: ['audit_site', 'get_record', 'edit_text'],
  write_seo_descriptions: ['audit_site', 'get_record', 'set_field'],
  change_everywhere: ['find_text', 'replace_text'],
  draft_article: ['get_record', 'save_record'],
  caption_latest_import: ['view_media', 'set_field'],
};

const LONGEST_ARGUMENT = 20_000;
const IMPORTS_LOOKED_AT = 20;
const FILES_NAMED = 1000;

function fill(text: string, values: Record<string, string | number | undefined>): string {
  return text.replaceAll(/\{(\w+)\}/g, (_all, name: string) => String(values[name]));
}

/** The jobs that the agent has the tools for, in both languages, the app's own first. */
function offered(core: Core, agent: Agent): (PromptText & { name: string; job: Job; language: Language })[] {
  const tools = new Set(core.toolbox.list(agent).map(({ name }) => name));
  const jobs = (Object.keys(NEEDED_TOOLS) as Job[]).filter((job) => NEEDED_TOOLS[job].every((tool) => tools.has(tool)));
  const languages: Language[] = core.settings.get().language === 'he' ? ['he', 'en'] : ['en', 'he'];
  return languages.flatMap((language) =>
    jobs.map((job) => ({ ...TEXTS[language].jobs[job], name: language === 'en' ? job : `${job}_he`, job, language })),
  );
}

/** What the last import that uploaded anything, and was not undone, has put on the site. */
function latestUploads({ media, writes }: Core, siteId: number): RecordId[] {
  for (const journal of media.imports.list(siteId, IMPORTS_LOOKED_AT)) {
    const { state, writeId } = journal.read();
    if (state === 'undone' || writeId === undefined) continue;
    const ids = writes.stored
      .changesOf(writeId)
      .filter(
        ({ id, status, plan }) => status === 'applied' && plan.operation.kind === 'upload' && !writes.isUndone(id),
      )
      .flatMap(({ result }) => result.id ?? []);
    if (ids.length > 0) return ids;
  }
  return [];
}

function filesText(ids: RecordId[], language: Language): string {
  const { files, moreFiles, noImport } = TEXTS[language];
  if (ids.length === 0) return noImport;
  const values = { ids: ids.slice(0, FILES_NAMED).join(', '), count: ids.length - FILES_NAMED };
  return fill(values.count > 0 ? `${files} ${moreFiles}` : files, values);
}

export function listPrompts(core: Core, agent: Agent): Prompt[] {
  return offered(core, agent).map(({ name, title, description, inputs = {} }) => ({
    name,
    title,
    description,
    arguments: Object.entries(inputs).map(([input, asks]) => ({ name: input, description: asks, required: true })),
  }));
}

export function getPrompt(core: Core, agent: Agent, name: string, given: Record<string, string> = {}): GetPromptResult {
  const prompt = offered(core, agent).find((each) => each.name === name);
  if (!prompt) throw new ProtocolError(INVALID_PARAMS, 'There is no such prompt for this agent. See prompts/list.');
  const { job, language, description, inputs = {} } = prompt;
  for (const [input, asks] of Object.entries(inputs)) {
    if (!given[input]?.trim() || given[input].length > LONGEST_ARGUMENT)
      throw new ProtocolError(INVALID_PARAMS, `Give "${input}", in ${LONGEST_ARGUMENT} characters at most: ${asks}.`);
  }
  const files = job === 'caption_latest_import' ? filesText(latestUploads(core, agent.siteId), language) : undefined;
  const text = `${fill(prompt.text, { ...given, files })}\n${TEXTS[language].frame}`;
  return { description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}
