// Package api declares the types and words that package host takes and returns, with their fields.
// host has an alias for each, so a program needs to import only host.
//
// It does no work, and so the packages behind host use these types as they are.
package api
