// What a dispatch may need of a shader, as flags.

/** The shader does its own filtering. */
export const FILTERS = 1;
/** The device runs a grid of another shape than the kernel sees. */
export const FOLDS = 2;
/** The dispatch may be sliced, and the shader reports on its loops. */
export const SUPERVISED = 4;
/** The host has seen that counted loops stay within their arrays. It comes only with `SUPERVISED`. */
export const VOUCHED = 8;
