import { expect } from 'chai';
import { DownlevelError } from '../../../src/ir/errors.js';
import { compileWgsl } from '../../../src/wgsl/index.js';

/** The error that compiling gives, which must have this code. */
export function errorOf(code, source, options) {
  try {
    compileWgsl(source, options);
  } catch (error) {
    if (!(error instanceof DownlevelError)) throw error;
    expect(error.code, error.message).to.equal(code);
    return error;
  }
  return expect.fail('the source compiled');
}
