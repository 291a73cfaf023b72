// Package store keeps the results of sweeps in a folder, safe from kills, full
// disks and damage. docs/store.md gives the format and its guarantees.
package store
