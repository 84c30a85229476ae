// Mocha's usual report, and the counts for scripts/lib/node-tests.mjs.
const { reporters } = require('mocha');

module.exports = class extends reporters.Spec {
  done(failures, finish) {
    process.send({ passed: this.stats.passes, failed: this.stats.failures }, () => finish(failures));
  }
};
