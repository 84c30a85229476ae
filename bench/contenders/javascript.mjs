export const javascript = {
  name: 'plain JavaScript',
  prepare: (job, work) => ({ run: () => job.javascript(work) }),
};
