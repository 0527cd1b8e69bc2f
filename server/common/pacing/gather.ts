import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';

/** A burst of questions is over after this many milliseconds without a new one, and is waited for so many times at most. */
const LULL = 8;
const MAX_LULLS = 10;

/**
 * Answers questions that arrive together, or while `lanes` answers are under way, up to `size` at a time. A lone question
 * waits for nothing. Work on a question never starts before it is asked, so the answer is as fresh as one of its own would be.
 */
export function gathering<Question, Answer>(
  { lanes, size }: { lanes: number; size: number },
  answerAll: (questions: Question[]) => Promise<Answer[]>,
): (question: Question) => Promise<Answer> {
  const queue = new PQueue({ concurrency: lanes });
  let open: { questions: Question[]; answers: Promise<Answer[]> } | undefined;

  async function awaitCompany(questions: Question[]): Promise<void> {
    await nextTurn();
    let known = queue.pending > 1 ? 0 : 1;
    for (let lulls = 0; known < questions.length && questions.length < size && lulls < MAX_LULLS; lulls++) {
      known = questions.length;
      await sleep(LULL);
      // Timers run before sockets are read.
      await nextTurn();
    }
  }

  return async (question) => {
    if (!open || open.questions.length === size) {
      const questions: Question[] = [];
      const answers = queue.add(async () => {
        await awaitCompany(questions);
        if (open?.questions === questions) open = undefined;
        return answerAll(questions);
      });
      open = { questions, answers };
    }
    const at = open.questions.push(question) - 1;
    return (await open.answers)[at] as Answer;
  };
}
