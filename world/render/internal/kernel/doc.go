// Package kernel holds the renderer's inner loops. It knows pixels and triangles
// as arrays of numbers, and nothing of scenes.
//
// A kernel is a method that does the work of one lane: a pixel or a triangle. It
// is plain Go, which is what runs on most processors. From the same text the
// program widen makes AVX2 assembly that gives the same bits, eight lanes at a
// time, and an exported method that runs whichever suits.
//
// So a kernel keeps to a subset: float32, int32, uint32 and bool, and structs of
// them; assignments, if without else, and loops over a constant; and calls within
// this package. It reads the receiver at any index, and writes it only at its lane,
// in arrays that come first so that they are aligned. The assembly may also run the
// lanes up to the next multiple of eight, and keeps every index within its slice.
package kernel

//go:generate go run paranode/cmd/paranode/internal/widen
