// Package elementary has C's elementary functions, with the same bits on every
// processor. Those of package math differ: some are in assembly, and the rest
// are fused differently by each compiler back end.
//
// It uses only operations that IEEE 754 defines exactly. A product that feeds a
// sum is either rounded first, by mad or float64(), or is an explicit math.FMA.
// Each function moves its argument close to an entry of a table, sums a short
// Taylor series there, and keeps the leading terms in twice the precision. The
// tables are computed at start-up in the same arithmetic.
//
// The sign and payload of a NaN are not specified.
package elementary
