// Package report turns stored runs into CSV files, a page of charts, and the
// text that ends a sweep. It draws no conclusions of its own: those come from
// package study. docs/study.md describes every file and column.
package report
