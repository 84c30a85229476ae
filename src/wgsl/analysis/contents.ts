// What each function variable holds at the current point of the uniformity analysis.
import type { Value } from '../../ir/nodes.js';

/** A value or a point of control flow. It is uniform if all the nodes in its list are. */
export type Vertex = Vertex[];

/** A point where several paths meet. */
export interface Join {
  /** Adds the current path. */
  arrive(): void;
  /** Goes on from the meeting point. */
  finish(): void;
}

/** Keeps a log of changes, so that a branch costs as much as it assigns, however many variables there are. */
export class Contents {
  private readonly current = new Map<Value, Vertex>();
  private readonly log: { variable: Value; previous: Vertex }[] = [];

  constructor(private readonly spend: (steps: number) => void) {}

  get(variable: Value): Vertex {
    return this.current.get(variable) ?? [];
  }

  set(variable: Value, vertex: Vertex): void {
    this.log.push({ variable, previous: this.get(variable) });
    this.current.set(variable, vertex);
  }

  /** Gives a function that undoes all changes made after this call. */
  checkpoint(): () => void {
    const start = this.log.length;
    return () => this.changesSince(start).forEach((previous, variable) => this.set(variable, previous));
  }

  /** Begins a join, for paths that start here. */
  join(): Join {
    const undo = this.checkpoint();
    const merged = new Map<Value, Vertex>();
    let seen = this.log.length;
    let isFirst = true;
    return {
      arrive: () => {
        this.changesSince(seen).forEach((previous, variable) => {
          // The paths that came earlier had left this variable as it was.
          if (!merged.has(variable)) merged.set(variable, isFirst ? [] : [previous]);
          merged.get(variable)!.push(this.get(variable));
        });
        seen = this.log.length;
        isFirst = false;
      },
      finish: () => {
        undo();
        merged.forEach((vertex, variable) => this.set(variable, vertex));
      },
    };
  }

  /** The variables set since a point in the log, with what each held then. */
  private changesSince(start: number): Map<Value, Vertex> {
    const changes = new Map<Value, Vertex>();
    this.spend(this.log.length - start);
    for (let i = this.log.length; i-- > start;) changes.set(this.log[i].variable, this.log[i].previous);
    return changes;
  }
}
