package recording

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrNotOne is for a file that does not start as a recording does.
var ErrNotOne = errors.New("it is not a recording: make one with `paranode play LINK --record FILE`")

// Index is what the headers of a recording's parts tell. It is made on opening, so
// that a recording that was cut off needs nothing that a whole one does not.
type Index struct {
	// Ticks is that of the last frame. The first is at 0.
	Ticks uint32
	// Whole says that the recording was closed, and all of it is there.
	Whole  bool
	Visits []Visit
	// Bytes is the size of the file, and AssetBytes that of the assets in it.
	Bytes, AssetBytes int64

	keys []part
	// end is that of the last part with frames.
	end int64
}

// KeyFrames counts the places that reading can start from.
func (x *Index) KeyFrames() int { return len(x.keys) }

func checkFirstLine(in io.ReaderAt) error {
	start := make([]byte, len(Magic)+12)
	n, err := in.ReadAt(start, 0)
	if n < len(start) && !errors.Is(err, io.EOF) {
		return err
	}
	rest, ours := strings.CutPrefix(string(start[:n]), Magic)
	version, _, ended := strings.Cut(rest, "\n")
	switch {
	case !ours || !ended:
		return ErrNotOne
	case strings.HasSuffix(version, "\r"):
		return errors.New("its line ends were changed, as if it were text: copy it again as a binary file")
	case Magic+version+"\n" != firstLine:
		return fmt.Errorf("it is of version %q, and this program reads version 1: get a newer paranode", version)
	}
	return nil
}

func (x *Index) scan(parts *partReader) error {
	for offset := int64(len(firstLine)); !x.Whole; {
		p, err := parts.header(offset)
		if errors.Is(err, errTorn) {
			break
		}
		if err != nil {
			return err
		}
		if !x.add(parts, p) {
			break
		}
		offset = p.end()
	}
	if len(x.keys) == 0 {
		return errors.New("it was cut off or damaged before its first picture: record it again")
	}
	return nil
}

// add reports whether the part can follow those before it.
func (x *Index) add(parts *partReader, p part) bool {
	switch p.kind {
	case keyPart, morePart:
		if p.first < x.Ticks || p.last < p.first || len(x.keys) == maxKeyFrames || len(x.keys) == 0 && (p.kind != keyPart || p.first != 0) {
			return false
		}
		if x.Ticks, x.end = p.last, p.end(); p.kind == keyPart {
			x.keys = append(x.keys, p)
		}
	case visitPart:
		if len(x.Visits) < maxVisits {
			x.addVisit(parts, p)
		}
	case endPart:
		x.Whole = true
	case modelPart, meshPart, skinPart, texturePart, imagePart, soundPart, fontPart, tilePart:
		x.AssetBytes += p.end() - p.offset
	default:
		return false
	}
	return true
}

// addVisit leaves out one that is damaged, since no picture needs it.
func (x *Index) addVisit(parts *partReader, p part) {
	const most = 8 << 10
	data, err := parts.payload(p, most)
	c, visit := coder{data: data, err: err}, Visit{Tick: p.first}
	if codeVisit(&c, &visit); c.err == nil {
		x.Visits = append(x.Visits, visit)
	}
}

// TitleAt is that of the world that the player was in.
func (x *Index) TitleAt(tick float64) (title string) {
	for _, visit := range x.Visits {
		if float64(visit.Tick) <= tick {
			title = visit.Title
		}
	}
	return title
}
