/** Yields each promise that it has to wait for. */
export type Task<Result = void> = Generator<Promise<unknown>, Result, unknown>;

/** Runs a task at once for as long as it can. Gives a promise only if it had to wait. */
export function runTask(task: Task): void | Promise<void> {
  const first = task.next();
  return first.done ? undefined : resume(task, first);
}

async function resume(task: Task, first: IteratorResult<Promise<unknown>, void>): Promise<void> {
  for (let step = first; !step.done;) {
    step = await step.value.then(
      (answer) => task.next(answer),
      (error: unknown) => task.throw(error),
    );
  }
}
