/** The work's result, or nothing once the time is up. The work goes on, and a later failure is nobody's concern. */
export function atMost<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
  const { promise, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => resolve(undefined), milliseconds).unref();
  return Promise.race([work, promise]).finally(() => clearTimeout(timer));
}
