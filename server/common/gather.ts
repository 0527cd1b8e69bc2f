import { setImmediate as nextTurn } from 'node:timers/promises';
import PQueue from 'p-queue';

/**
 * Answers questions that arrive together, or while `lanes` answers are under way, up to `size` at a time.
 * Work on a question never starts before it is asked, so the answer is as fresh as one of its own would be.
 */
export function gathering<Question, Answer>(
  { lanes, size }: { lanes: number; size: number },
  answerAll: (questions: Question[]) => Promise<Answer[]>,
): (question: Question) => Promise<Answer> {
  const queue = new PQueue({ concurrency: lanes });
  let open: { questions: Question[]; answers: Promise<Answer[]> } | undefined;
  return async (question) => {
    if (!open || open.questions.length === size) {
      const questions: Question[] = [];
      const answers = queue.add(async () => {
        await nextTurn();
        if (open?.questions === questions) open = undefined;
        return answerAll(questions);
      });
      open = { questions, answers };
    }
    const at = open.questions.push(question) - 1;
    return (await open.answers)[at] as Answer;
  };
}
