import type { Command } from 'commander';
import { pick } from '../../common/json.ts';
import { diagnosis, type Diagnosis } from '../../doctor/report.ts';
import { problemOf } from '../../host/api-client.ts';
import { dataFolder } from '../../host/home.ts';
import { present, withHost, type GlobalOptions } from '../action.ts';
import { checkList } from '../output.ts';

const SHAREABLE = ['area', 'id', 'subject', 'status', 'code', 'ok'];

/** A data folder that cannot be opened is a finding, and the very case in which a report is wanted. */
function diagnose(options: GlobalOptions): Promise<Diagnosis> {
  return withHost(options, (host) => host.api.doctor.run.mutate()).catch((error: unknown) => {
    const { code, error: detail, extra } = problemOf(error);
    return diagnosis(dataFolder(options.demo), [
      { area: 'store', id: 'opens', name: 'Data folder', subject: 'store', status: 'failed', code, detail, extra },
    ]);
  });
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the data folder, the sites and the AI clients')
    .option('--explain', 'add names, paths and remedies, which are not for sharing')
    .action(async (_options, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions & { explain?: boolean }>();
      const { ok, checks, report } = await diagnose(options);
      const shareable = checks.map((check) => pick({ ...check }, SHAREABLE));
      const advice = checks.some(({ status }) => status !== 'passed')
        ? '\nFor causes and remedies, run "paneldesk doctor --explain".'
        : '';
      present(
        {
          json: { ok, checks: options.explain ? checks : shareable, report },
          text: options.explain
            ? checkList(checks)
            : `${report}\n\nThis report holds no names, addresses or secrets, and is safe to share.${advice}`,
          failed: !ok && 'Some checks failed.',
        },
        options,
      );
    });
}
