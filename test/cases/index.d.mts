/** README.md gives the other fields, which only `runCase` reads. */
export interface Case {
  name: string;
}

export const cases: Record<string, Case[]>;
