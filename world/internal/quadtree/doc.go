// Package quadtree indexes things by the areas that they cover, on a plane
// without edges. A thing is kept in the leaf that holds its middle, and each
// node knows how far anything below it reaches, so size does not decide depth
// and a small move changes one entry. The root grows and shrinks to fit.
package quadtree
