/** Results are the same whatever these are. Tests change them, to take small dispatches down the paths of large ones. */
export const tuning = {
  /** A draw of fewer operations does not repay compiling its shader again. */
  worthSpecialising: 2 ** 22,
  /** A draw needs this many fragments, to keep the GPU busy with a quarter of them, and this many operations in each. */
  worthWidening: 4096,
  /** Whether a specialised shader runs its lanes in step, rather than in turn. */
  lanes: true,
};
