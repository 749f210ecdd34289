package action

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
)

const (
	// magic is no text in any encoding, and so no path either.
	magic = "\x89ACT\x00"
	// formatVersion is that of both forms.
	formatVersion = 1
	sumBytes      = 4
)

var errDamaged = errors.New("it is damaged or cut short")

// IsPacked reports whether data starts as the packed form does.
func IsPacked[T string | []byte](data T) bool {
	return len(data) >= len(magic) && string(data[:len(magic)]) == magic
}

// Header says what a packed action has, and where.
type Header struct {
	// Start is the timer at the first of its Ticks, of which there is at least one.
	Start, Ticks int
	Tracks       []Track
	// offsets are those of the parts, and of the end.
	offsets []int64
}

func newerVersion(version int) error {
	return fmt.Errorf("it is an action of version %d, and this node reads %d: upgrade Paranode", version, formatVersion)
}

// ReadHeader needs a file's size, and its first MaxHeader bytes or all that it has.
func ReadHeader(first []byte, size int64) (*Header, error) {
	if !IsPacked(first) {
		return nil, errors.New("it is not a packed action")
	}
	first = first[:min(len(first), MaxHeader)]
	r := &reader{data: first[len(magic):]}
	if version := r.count(maxStart); version > formatVersion {
		return nil, newerVersion(version)
	} else if version != formatVersion {
		return nil, errDamaged
	}
	h := &Header{Start: r.count(maxStart), Ticks: r.count(MaxTicks)}
	for range r.count(MaxTracks) {
		h.Tracks = append(h.Tracks, Track{r.text(MaxName), r.text(MaxName)})
	}
	h.offsets = make([]int64, h.Parts()+1)
	for i := range h.Parts() {
		h.offsets[i+1] = h.offsets[i] + int64(r.count(maxPartBytes))
	}
	r.take(sumBytes)
	length := len(first) - len(r.data)
	if _, sound := checked(first[:length]); r.bad || !sound || h.Ticks == 0 || int64(length)+h.offsets[h.Parts()] != size {
		return nil, errDamaged
	}
	for i := range h.offsets {
		h.offsets[i] += int64(length)
	}
	if err := checkTracks(h.Tracks); err != nil {
		return nil, err
	}
	return h, nil
}

func (h *Header) encode(partLengths []int) []byte {
	out := []byte(magic)
	for _, n := range [...]int{formatVersion, h.Start, h.Ticks, len(h.Tracks)} {
		out = binary.AppendUvarint(out, uint64(n))
	}
	for _, t := range h.Tracks {
		out = appendText(appendText(out, t.Actor), t.Name)
	}
	for _, length := range partLengths {
		out = binary.AppendUvarint(out, uint64(length))
	}
	return sealed(out)
}

func sealed(data []byte) []byte { return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)) }

// checked undoes sealed.
func checked(data []byte) (content []byte, sound bool) {
	if len(data) < sumBytes {
		return nil, false
	}
	content = data[:len(data)-sumBytes]
	return content, crc32.ChecksumIEEE(content) == binary.BigEndian.Uint32(data[len(content):])
}

// Seconds is from the first tick to the last.
func (h *Header) Seconds() float64 { return float64(h.Ticks-1) / TickRate }

// Actors are in the order of their first tracks.
func (h *Header) Actors() (names []string) {
	for _, t := range h.Tracks {
		if !slices.Contains(names, t.Actor) {
			names = append(names, t.Actor)
		}
	}
	return names
}

// Parts counts them. Tick n is in part n / PartTicks.
func (h *Header) Parts() int { return (h.Ticks + PartTicks - 1) / PartTicks }

// Span is where a part lies in the file.
func (h *Header) Span(part int) (offset, length int64) {
	return h.offsets[part], h.offsets[part+1] - h.offsets[part]
}
