package kernel

// Scanner compares the pixels of a row of a tile with their neighbours.
type Scanner struct {
	// Each of these starts at the row, and holds the next too.
	IDs, Colors *[2 * Stride]uint32
	Sheets      *[2 * Stride]int32
	Depth       *[2 * Stride]float32
	// Gap is the share by which depths differ where a sheet passes behind itself.
	Gap float32
	// Steps marks the pixels that need smoothing with the next, and with the one below.
	Steps [2]Marks
}

//widen:kernel
func (k *Scanner) findSteps(i int) {
	k.Steps[0].set(i, k.step(i, i+1))
	k.Steps[1].set(i, k.step(i, i+Stride))
}

func (k *Scanner) step(here, there int) bool {
	// Colours that agree in these bits show no step.
	const coarse = 0xf0f0f0
	return k.IDs[here] != k.IDs[there] && (k.Colors[here]^k.Colors[there])&coarse != 0 &&
		(k.Sheets[here] != k.Sheets[there] || Abs(k.Depth[here]-k.Depth[there]) > k.Gap*k.Depth[here])
}

// Scaler makes part of a row of a picture from two rows of a smaller one.
type Scaler struct {
	Pixels [Batch]uint32
	// Upper and Lower are the rows, and Down is the lower's weight, out of 256.
	Upper, Lower []uint32
	Down         uint32
	// The first pixel is at Start in them and the next Step further, up to Last, all
	// in pixels. There must be one more after that.
	Start, Step, Last float32
}

//widen:kernel
func (k *Scaler) enlarge(i int) {
	x := int32(256 * lesser(greater(k.Start+k.Step*float32(int32(i)), 0), k.Last))
	upper, lower, across := (*[2]uint32)(k.Upper[x>>8:]), (*[2]uint32)(k.Lower[x>>8:]), uint32(x&0xff)
	k.Pixels[i] = Mix(Mix(upper[0], upper[1], across), Mix(lower[0], lower[1], across), k.Down)
}
