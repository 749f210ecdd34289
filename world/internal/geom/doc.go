// Package geom is the simulation's arithmetic, which gives the same bits on
// every processor. The compiler may fuse a product with a sum unless the
// product is converted, and does so inside mgl64 and package math, so every
// product here is written float64(a * b). Its vectors are structs, which stay
// in registers where arrays would not.
package geom
