/** Yields each promise that it has to wait for. */
export type Task<Result = void> = Generator<Promise<unknown>, Result, unknown>;

/** Runs a stretch of work in which none of the page's own code runs. */
export type Batch = <Result>(work: () => Result) => Result;

/** Runs a task at once for as long as it can. Gives a promise only if it had to wait. */
export function runTask(task: Task, batch: Batch = (work) => work()): void | Promise<void> {
  const first = batch(() => task.next());
  return first.done ? undefined : resume(task, first, batch);
}

async function resume(task: Task, first: IteratorResult<Promise<unknown>, void>, batch: Batch): Promise<void> {
  for (let step = first; !step.done;) {
    step = await step.value.then(
      (answer) => batch(() => task.next(answer)),
      (error: unknown) => task.throw(error),
    );
  }
}
