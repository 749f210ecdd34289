package raster

//go:noescape
func fillSmallAVX2(t *Tile, offset int, p *polygon, x, y float32, width, height int, id uint32)

//go:noescape
func fillRunAVX2(t *Tile, offset, width int, depth, step float32, id uint32)

//go:noescape
func hidesAVX2(t *Tile, offset, width, height int, depth float32) bool
