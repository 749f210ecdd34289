package world

import (
	"math/bits"
	"slices"
)

// pool keeps records that have been let go, so that objects can wake and rest
// without allocation.
type pool[T any] []*T

func (p *pool[T]) take() *T {
	if len(*p) == 0 {
		return new(T)
	}
	last := (*p)[len(*p)-1]
	(*p)[len(*p)-1], *p = nil, (*p)[:len(*p)-1]
	return last
}

func (p *pool[T]) give(record *T) {
	if len(*p) < maxSpare {
		*p = append(*p, record)
	}
}

// emptied is a list with nothing in it, and its room if that is small.
func emptied[T any](list []T) []T {
	const keep = 64
	if cap(list) > keep {
		return nil
	}
	clear(list[:cap(list)])
	return list[:0]
}

// shelf keeps short lists that have been let go, by size. Lists that swell and
// dwindle as a crowd mills about then pass their room to each other.
type shelf[T any] [shelfSizes][][]T

// The lists on a shelf have room for 4, 8 and so on up to 64 items.
const leastRoom, shelfSizes = 4, 5

// fit gives a list with the same items and room for count, but not far more.
func (s *shelf[T]) fit(list []T, count int) []T {
	if count <= cap(list) && (count > cap(list)/4 || count > 0 && cap(list) <= 2*leastRoom) {
		return list
	}
	var fitted []T
	switch size := bits.Len(uint(max(count-1, 0) / leastRoom)); {
	case count == 0:
	case size < shelfSizes && len(s[size]) > 0:
		last := len(s[size]) - 1
		fitted, s[size][last], s[size] = s[size][last], nil, s[size][:last]
	default:
		fitted = make([]T, 0, leastRoom<<size)
	}
	fitted = append(fitted, list...)
	if size := bits.Len(uint(cap(list)/leastRoom)) - 1; size >= 0 && size < shelfSizes && len(s[size]) < maxSpare {
		clear(list[:cap(list)])
		s[size] = append(s[size], list[:0])
	}
	return fitted
}

// shrunk lets go of a list's room if a rush has left it with far too much.
func shrunk[T any](list []T) []T {
	if cap(list) > maxWoken && len(list) < cap(list)/8 {
		return slices.Clone(list[:len(list):len(list)])
	}
	return list
}
