// Package grid finds which of many circles on an unbounded plane are near a
// point. It is a stack of sparse, loose grids, each with cells twice as wide
// as the one below: a circle lives in the single cell that holds its centre,
// on the first level whose cells are as wide as it is. Moving one therefore
// takes constant time, whatever its size. The package knows nothing of what
// the circles stand for.
package grid
