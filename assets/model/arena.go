package model

// arena lends slices that stay put until reset.
type arena[T any] struct {
	block []T
	lent  int // since the last reset, from this block and those it replaced
}

// take gives n elements, which may hold old values.
func (a *arena[T]) take(n int) []T {
	a.lent += n
	if n > cap(a.block)-len(a.block) {
		a.block = make([]T, 0, a.lent)
	}
	start := len(a.block)
	a.block = a.block[:start+n]
	return a.block[start : start+n : start+n]
}

// reset takes everything back, and makes room to lend as much from one block.
func (a *arena[T]) reset() {
	if a.lent > cap(a.block) {
		a.block = make([]T, 0, a.lent+a.lent/4)
	}
	a.block, a.lent = a.block[:0], 0
}

// resized gives n elements, reusing those of s if it has room.
func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	return s[:n]
}
