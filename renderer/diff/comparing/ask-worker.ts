/** Gives a worker one job, and ends it with its answer or with the signal. */
export async function askWorker<Answer>(worker: Worker, job: unknown, signal: AbortSignal): Promise<Answer> {
  try {
    signal.throwIfAborted();
    return await new Promise<Answer>((resolve, reject) => {
      worker.addEventListener('message', ({ data }: MessageEvent<Answer>) => resolve(data));
      worker.addEventListener('error', ({ message }) => reject(new Error(message)));
      signal.addEventListener('abort', () => reject(signal.reason));
      worker.postMessage(job);
    });
  } finally {
    worker.terminate();
  }
}
