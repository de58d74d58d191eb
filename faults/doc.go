// Package faults holds the fault suite, which is all tests. docs/faults.md says what it injects and what it checks.
package faults
