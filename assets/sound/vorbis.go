package sound

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/jfreymuth/vorbis"

	"paranode/assets/model"
)

// vorbisLayouts are by the number of channels.
var vorbisLayouts = [maxChannels + 1][]speaker{
	3: {left, centre, right},
	4: {left, right, rearLeft, rearRight},
	5: {left, centre, right, rearLeft, rearRight},
	6: {left, centre, right, rearLeft, rearRight, bass},
	7: {left, centre, right, rearLeft, rearRight, centre, bass},
	8: {left, centre, right, rearLeft, rearRight, rearLeft, rearRight, bass},
}

// decodeVorbis gives at most frames, which cuts off the last block's padding.
func decodeVorbis(ctx context.Context, packets iter.Seq[[]byte], frames int64) (*model.Sound, error) {
	var (
		d      vorbis.Decoder
		m      *mixer
		buffer []float32
		err    error
	)
	for packet := range packets {
		switch {
		case ctx.Err() != nil:
			err = ctx.Err()
		case m == nil:
			m, err = identify(&d, packet, frames)
		case len(packet) == 0 || packet[0]&1 == 1 && !hasAt(packet, 0, "\x05vorbis"):
			// Comments are not wanted, and the library trusts their count.
		case !d.HeadersRead():
			err = setUp(&d, packet)
			buffer = make([]float32, d.BufferSize())
		case m.full():
			return &m.Sound, nil
		default:
			var samples []float32
			samples, err = d.DecodeInto(packet, buffer)
			m.add(samples)
		}
		if err != nil {
			return nil, err
		}
	}
	if !d.HeadersRead() {
		return nil, errTruncated
	}
	return &m.Sound, nil
}

func identify(d *vorbis.Decoder, packet []byte, frames int64) (*mixer, error) {
	// The two block sizes are powers of two from 64 to 8,192.
	const sizesAt, least, most = 28, 6, 13
	if len(packet) <= sizesAt || !hasAt(packet, 0, "\x01vorbis") {
		return nil, errors.New("its first packet does not describe it")
	}
	if short, long := packet[sizesAt]&0xf, packet[sizesAt]>>4; short < least || short > long || long > most {
		return nil, fmt.Errorf("it has blocks of %d and %d samples, which Vorbis forbids", 1<<short, 1<<long)
	}
	if err := d.ReadHeader(packet); err != nil {
		return nil, err
	}
	return newMixer(d.SampleRate(), d.Channels(), frames, func(channels int) []speaker { return vorbisLayouts[channels] })
}

func setUp(d *vorbis.Decoder, packet []byte) error {
	const prefix = "\x05vorbis"
	if !hasAt(packet, 0, prefix) {
		return errors.New("it has no setup header")
	}
	if err := checkBooks(packet[len(prefix):]); err != nil {
		return err
	}
	err := d.ReadHeader(packet)
	if err != nil && d.Channels() == 6 {
		// The library misreads the floor that libvorbis gives the bass channel.
		return errors.New("this form of 5.1 Vorbis is not supported: mix it down to stereo")
	}
	return err
}
