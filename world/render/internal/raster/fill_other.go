//go:build !amd64

package raster

// These are never called, since kernel.Wide is false.

func fillSmallAVX2(*Tile, int, *polygon, float32, float32, int, int, uint32) {}
func fillRunAVX2(*Tile, int, int, float32, float32, uint32)                  {}
func hidesAVX2(*Tile, int, int, int, float32) bool                           { return false }
