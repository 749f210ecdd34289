// Package nav finds the way for a walking body among solids and over terrain,
// a budget of work at a time. It knows nothing of objects or ticks, and leaves
// every question of what can be walked to package collide.
//
// A search first tries the straight line. Failing that it runs A* over a lattice
// no coarser than the body is wide, whose vertices have a spot on each storey,
// nudged clear of walls. Edges bend where they must, so gaps need not line up
// with the lattice. Squares of plain ground are merged as in a quadtree, and only
// their corners are visited. All of this is worked out when first needed and
// kept in tiles, which searches by equal bodies share. A slower flood from the
// goal notices when that is shut in. Last, the path is pulled tight, and every
// leg is walked in the scene as it then is.
package nav
