// Package distinct counts different values in bounded memory.
package distinct

import "maps"

// Counter counts different hashes. It is exact up to mostHashes. Past that it
// keeps only the hashes whose lowest bits are zero, and scales their number up, with an error of about 1%.
type Counter struct {
	hashes map[uint64]struct{}
	mask   uint64 // the bits that must be zero
}

const mostHashes = 1 << 14

// Add counts a hash.
func (c *Counter) Add(hash uint64) {
	if hash&c.mask != 0 {
		return
	}
	if c.hashes == nil {
		c.hashes = map[uint64]struct{}{}
	}
	if c.hashes[hash] = struct{}{}; len(c.hashes) > mostHashes {
		c.mask = c.mask<<1 | 1
		maps.DeleteFunc(c.hashes, func(hash uint64, _ struct{}) bool { return hash&c.mask != 0 })
	}
}

// Count is the number of different hashes.
func (c *Counter) Count() int { return len(c.hashes) * int(c.mask+1) }
