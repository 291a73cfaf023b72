// Package plan turns a grid into the settings to train on each data set. It
// checks them, gives their cost and their memory, and divides them into shards.
//
// parameters.go defines every parameter once. Flags, checks and the expansion of a grid follow from that table.
package plan
