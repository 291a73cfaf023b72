// Package study draws conclusions from a data set's runs: mean curves, safe
// rates, slow-downs, intervals, and the setting to use. docs/study.md states its rules.
//
// A score is a value of the study's metric, such as an accuracy from 0 to 1. A figure that is not available
// is nil in the rows of package api, which become JSON, and NaN elsewhere.
package study
