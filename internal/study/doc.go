// Package study draws conclusions from a data set's runs: mean curves, safe
// rates, slow-downs, intervals, and the setting to use. docs/study.md states its rules.
//
// Accuracies run from 0 to 1. A figure that is not available is nil in the two row
// types, which become JSON, and NaN elsewhere.
package study
