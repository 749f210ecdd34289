package sound

import (
	"context"
	"errors"
	"iter"

	"paranode/assets/model"
)

// The flags of an Ogg page.
const (
	pageBegins = 2
	pageEnds   = 4
)

var foreignStreams = map[string]string{"OpusHead": "Opus", "\x7fFLAC": "FLAC", "Speex   ": "Speex"}

type page struct {
	flags  byte
	serial uint32
	// position counts the frames up to its last whole packet, or is -1.
	position int64
	// lacing has the length of each piece of body. One below 255 ends a packet.
	lacing, body []byte
}

// pages stops at the first that is damaged or cut short.
func pages(data []byte) iter.Seq[page] {
	const headerBytes = 27
	return func(yield func(page) bool) {
		for rest := data; len(rest) >= headerBytes && hasAt(rest, 0, "OggS"); {
			start := headerBytes + int(rest[headerBytes-1])
			if start > len(rest) {
				return
			}
			lacing, end := rest[headerBytes:start], start
			for _, n := range lacing {
				end += int(n)
			}
			if end > len(rest) || !yield(page{rest[5], le.Uint32(rest[14:]), int64(le.Uint64(rest[6:])), lacing, rest[start:end]}) {
				return
			}
			rest = rest[end:]
		}
	}
}

// packets gives those of one stream, each valid until the next.
func packets(data []byte, serial uint32) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var packet []byte
		for p := range pages(data) {
			if p.serial != serial {
				continue
			}
			for _, n := range p.lacing {
				packet, p.body = append(packet, p.body[:n]...), p.body[n:]
				if n < 255 {
					if !yield(packet) {
						return
					}
					packet = packet[:0]
				}
			}
			if p.flags&pageEnds != 0 {
				return
			}
		}
	}
}

// decodeOgg decodes a file's Vorbis stream.
func decodeOgg(ctx context.Context, data []byte) (*model.Sound, error) {
	var serial uint32
	var frames int64
	found, refusal := false, errors.New("it has no Vorbis stream: "+advice)
	for p := range pages(data) {
		switch isVorbis := hasAt(p.body, 0, "\x01vorbis"); {
		case p.flags&pageBegins == 0:
			if found && p.serial == serial {
				frames = max(frames, p.position)
			}
		case isVorbis && found:
			return nil, unsupported("more than one Vorbis stream in a file")
		case isVorbis:
			found, serial = true, p.serial
		default:
			for signature, name := range foreignStreams {
				if hasAt(p.body, 0, signature) {
					refusal = unsupported(name)
				}
			}
		}
	}
	if !found {
		return nil, refusal
	}
	return decodeVorbis(ctx, packets(data, serial), frames)
}
