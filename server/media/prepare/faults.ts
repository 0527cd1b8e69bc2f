import { codeOf, Problem, toProblem } from '../../common/problem.ts';

export function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toFixed(bytes < 2 ** 20 ? 2 : 1))} MB`;
}

export function cutShort(): Problem {
  return new Problem(
    'file_truncated',
    'The file stops before its end, as after an interrupted copy or download. Copy it again from where it came.',
  );
}

export function damaged(detail: string): Problem {
  return new Problem('file_damaged', `The file is damaged (${detail}). Open it and save a new copy.`, { detail });
}

export function tooLarge(limit: number): Problem {
  const most = megabytes(limit);
  return new Problem('file_too_large', `The file is larger than ${most}, the most that Paneldesk takes of its kind.`, {
    limit: most,
  });
}

/** Words a failure to read one of the user's own files or folders. */
export function readingProblem(error: unknown): Problem {
  const code = codeOf(error);
  if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(code)) {
    return new Problem(
      'file_missing',
      'The file or folder is not there. Check its name, and that its disk is connected.',
    );
  }
  if (['EACCES', 'EPERM', 'EBUSY', 'EIO', 'EISDIR'].includes(code)) {
    return new Problem(
      'file_unreadable',
      `The computer did not let Paneldesk read it (${code}). Check its permissions, and close any program that has it open.`,
      { detail: code },
    );
  }
  return toProblem(error);
}

export function withPath({ code, message, extra }: Problem, path: string): Problem {
  return new Problem(code, `${path}: ${message}`, { ...extra, path });
}
