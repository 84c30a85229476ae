import { DownlevelError, type ErrorCode } from '../ir/errors.js';
import { toDownlevelError } from './backend.js';

export const DOWNLOAD_SECONDS = 60;

/** Follows `work`, but rejects with `code` if that takes longer than `seconds`. `what` names the work. */
export function within<Result>(seconds: number, code: ErrorCode, what: string, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DownlevelError(code, `${what} took over ${seconds} s`)), 1000 * seconds);
    void work.then(resolve, reject).then(() => clearTimeout(timer));
  });
}

/** Follows an `import()`, but fails with `'unavailable'` if that fails or stalls. */
export function download<Module>(loading: Promise<Module>): Promise<Module> {
  return within(DOWNLOAD_SECONDS, 'unavailable', 'downloading', loading).catch((cause) => {
    throw toDownlevelError(cause, 'unavailable');
  });
}
