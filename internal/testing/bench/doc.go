// Package bench holds only benchmarks, which run the library beside three
// baselines on the same work. docs/performance.md gives the figures.
package bench
