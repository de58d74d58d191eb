// Package bench measures a built labelwire beside a Haystack pipeline. `make bench` runs it, and
// docs/benchmarks.md gives the method. The code is in test files so that it can use the servers that tests use.
package bench
