package transport

// frames follows a stream of frames, each of some leading bytes, a varint length and that
// many more. A reader holds a frame in memory until it is whole, which a peer can put off.
type frames struct {
	lead int
	pool *pool

	// header counts the bytes of one that have passed, and length is what they say so far.
	header int
	length uint64
	// left is what has yet to pass of a frame's body.
	left, size int
}

// pass takes the next bytes. If they end a frame or a header it reports so, with the size
// of the frame that is then under way, or 0.
func (f *frames) pass(data []byte) (size int, other bool) {
	for len(data) > 0 {
		if f.left > 0 {
			n := min(f.left, len(data))
			if f.left, data = f.left-n, data[n:]; f.left == 0 {
				f.size, other = 0, true
			}
			continue
		}
		b, digit := data[0], f.header-f.lead
		f.header, data = f.header+1, data[1:]
		if digit < 0 {
			continue
		}
		// A reader refuses a frame that is over the limit, so its length need not be exact.
		f.length = min(f.length+uint64(b&0x7f)<<min(7*digit, 32), largestFrame)
		if b < 0x80 {
			f.size, f.left, other = int(f.length), int(f.length), true
			f.header, f.length = 0, 0
		}
	}
	return f.size, other
}
