export { createCompact } from './compact.js';
export { createHistogram } from './histogram.js';
export { createReduce } from './reduce.js';
export { createScan } from './scan.js';
export { createSort } from './sort.js';
export type {
  Compact,
  Histogram,
  HistogramOptions,
  Reduce,
  ReduceOptions,
  Scan,
  ScanOptions,
  Sort,
  SortOptions,
} from './types.js';
