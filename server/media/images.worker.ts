import { readingProblem } from './prepare/faults.ts';
import { decodingProblem, thumbnailOf } from './prepare/pixels.ts';
import { prepareFile } from './prepare/prepare-file.ts';
import type { Sheet, SheetChoice, SheetsNaming } from './sheet/read-sheet.ts';
import { readSidecars } from './sidecars/read-sidecar.ts';

const jobs = {
  prepare: prepareFile,
  sheet: async (choice: SheetChoice): Promise<Sheet> => (await import('./sheet/read-sheet.ts')).readSheet(choice),
  sheetsNaming: async (among: { paths: string[]; names: string[] }): Promise<SheetsNaming> =>
    (await import('./sheet/read-sheet.ts')).sheetsNaming(among),
  sidecars: readSidecars,
  thumbnail: (path: string): Promise<Buffer> =>
    thumbnailOf(path).catch((error: unknown) => Promise.reject(decodingProblem(error))),
};

export type Jobs = typeof jobs;

process.on('message', ({ kind, input }: { kind: keyof Jobs; input: never }) => {
  jobs[kind](input).then(
    (result) => process.send?.({ result }),
    (error: unknown) => process.send?.({ problem: readingProblem(error).toJSON() }),
  );
});
process.on('disconnect', () => process.exit());
