// Package plan turns a grid into the settings to train on each data set. It
// checks them, gives their cost and their memory, and divides them into shards.
package plan
