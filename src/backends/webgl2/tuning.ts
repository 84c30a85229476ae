/** Results are the same whatever these are. Tests change them, to take small dispatches down the paths of large ones. */
export const tuning = {
  /** A draw of fewer operations does not repay compiling its shader again. */
  worthSpecialising: 2 ** 22,
  /** Whether a specialised shader runs its lanes in step, rather than in turn. */
  lanes: true,
};
