package dataset

import "maps"

// distinctCounter counts distinct hashes in bounded memory. It is exact up to mostHashes. Past that it
// keeps only the hashes whose lowest bits are zero, and scales their number up, with an error of about 1%.
type distinctCounter struct {
	hashes map[uint64]struct{}
	mask   uint64 // the bits that must be zero
}

const mostHashes = 1 << 14

func (c *distinctCounter) add(hash uint64) {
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

func (c *distinctCounter) count() int { return len(c.hashes) * int(c.mask+1) }

// weight is how many added hashes this one stands for, or 0 if it is not kept. Summed, it estimates an overlap.
func (c *distinctCounter) weight(hash uint64) int {
	if _, kept := c.hashes[hash]; kept {
		return int(c.mask + 1)
	}
	return 0
}
