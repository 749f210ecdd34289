package kernel

// Known remembers the index of the surface that has been set up for an ID. It may
// forget one to make room for another.
type Known [knownSize]uint32

// Add notes an index. An ID is kept plus one, so that an empty entry has none.
func (k *Known) Add(id uint32, index int) { k[id%knownSize] = (id+1)<<surfaceBits | uint32(index) }

// Find gives an index, or None.
func (k *Known) Find(id uint32) int32 {
	entry := k[id&(knownSize-1)]
	return pick(entry>>surfaceBits == id+1, int32(entry&(MaxSurfaces-1)), None)
}

// recognise gives each pixel its surface, and marks those whose is not known. With
// no depth it is the sky.
//
//widen:kernel
func (k *Shader) recognise(i int) {
	id := oftenAlike(int32(k.IDs[i] & (knownSize - 1)))
	entry, solid := k.Known[id], k.Depth[i] > 0
	k.Surface[i] = pick(solid, int32(entry&(MaxSurfaces-1)), None)
	k.Unknown.set(i, solid && entry>>surfaceBits != k.IDs[i]+1)
	k.Solid.set(i, solid)
}
