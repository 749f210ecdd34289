package mail

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/node/internal/framing"
	"paranode/npl"
)

// Protocol names the stream and the version of its frames.
const Protocol protocol.ID = "/paranode/mail/1.0.0"

// frameType is the byte that starts a frame. A varint length and CBOR follow.
type frameType byte

const (
	// From a channel's sender.
	frameOpen    frameType = 1
	frameLetters frameType = 2
	frameClose   frameType = 3
	// From its receiver.
	frameAccept frameType = 4
	frameAck    frameType = 5
	frameRefuse frameType = 6
)

// Why a channel is refused.
const (
	refusedAbsent     = "absent"
	refusedSuperseded = "superseded"
	refusedBusy       = "busy"
	// refusedDeposed is about the sender, whose claim is not believed.
	refusedDeposed = "deposed"
)

// frame holds the fields of every type; each uses some.
type frame struct {
	Channel uint64 `cbor:"1,keyasint"`
	// Seq numbers a letter: the first of Letters; in an accept the
	// next to send; in an ack or a refusal the first that was not taken.
	Seq     uint64       `cbor:"2,keyasint,omitempty"`
	Letters []wireLetter `cbor:"3,keyasint,omitempty"`
	// Credit is how many bytes may be unacknowledged.
	Credit int `cbor:"4,keyasint,omitempty"`
	// Known says that the receiver has had letters on the channel, so Seq is its own count.
	Known  bool   `cbor:"5,keyasint,omitempty"`
	Source *end   `cbor:"6,keyasint,omitempty"`
	Target *end   `cbor:"7,keyasint,omitempty"`
	Claim  []byte `cbor:"8,keyasint,omitempty"`
	Reason string `cbor:"9,keyasint,omitempty"`
	// Memory stays the same for as long as the receiver loses track of no channel, so
	// one that is not Known under the memory that accepted it has had no letter taken.
	Memory uint64     `cbor:"10,keyasint,omitempty"`
	Marks  []wireMark `cbor:"11,keyasint,omitempty"`
}

// end is one end of a channel. The epoch is zero unless the group is hosted.
type end struct {
	_         struct{} `cbor:",toarray"`
	Namespace string
	Group     string
	Epoch     uint64
}

// wireLetter leaves a path empty if the letter before it had the same.
type wireLetter struct {
	_        struct{} `cbor:",toarray"`
	Kind     npl.Kind
	To, From string
	Ask      uint64
	Body     []byte
}

// Paths are file names, which need not be UTF-8. The options are valid.
var decoding, _ = cbor.DecOptions{
	MaxNestedLevels:  4,
	MaxArrayElements: maxLetters,
	MaxMapPairs:      32,
	IndefLength:      cbor.IndefLengthForbidden,
	TagsMd:           cbor.TagsForbidden,
	UTF8:             cbor.UTF8DecodeInvalid,
}.DecMode()

func appendFrame(out []byte, kind frameType, f *frame) []byte {
	payload, _ := cbor.Marshal(f) // every frame can be encoded
	return framing.Append(append(out, byte(kind)), payload)
}

// readHeader reads the start of a frame, and refuses one that is too large.
func readHeader(r *bufio.Reader) (frameType, int, error) {
	first, err := r.ReadByte()
	if err != nil {
		return 0, 0, err
	}
	kind, limit := frameType(first), maxControlFrame
	if kind < frameOpen || kind > frameRefuse {
		return 0, 0, violation("a frame of unknown type %d", kind)
	}
	if kind == frameLetters {
		limit = maxFrame
	}
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return 0, 0, fmt.Errorf("%w: %w", violation("a frame with a bad length"), err)
	}
	if size > uint64(limit) {
		return 0, 0, violation("a frame of %d bytes, over the limit of %d", size, limit)
	}
	return kind, int(size), nil
}

func parseFrame(kind frameType, payload []byte) (*frame, []npl.Letter, error) {
	var f frame
	if err := decoding.Unmarshal(payload, &f); err != nil {
		return nil, nil, violation("a malformed frame: %v", err)
	}
	if kind == frameOpen && (!f.Source.valid() || !f.Target.valid()) {
		return nil, nil, violation("a channel with a malformed end")
	}
	letters, ok := fromWire(f.Letters)
	if !ok || !mark(letters, f.Marks) {
		return nil, nil, violation("a malformed letter")
	}
	return &f, letters, nil
}

func fromWire(wire []wireLetter) (letters []npl.Letter, ok bool) {
	letters = make([]npl.Letter, len(wire))
	var to, from string
	for i, l := range wire {
		if l.To != "" {
			to = l.To
		}
		if l.From != "" {
			from = l.From
		}
		if l.Kind > npl.Refusal || to == "" || from == "" || len(to) > maxPath || len(from) > maxPath {
			return nil, false
		}
		letters[i] = npl.Letter{Kind: l.Kind, To: to, From: from, Ask: l.Ask, Body: l.Body}
	}
	return letters, true
}

func (e *end) valid() bool {
	if e == nil || len(e.Group) > maxGroup {
		return false
	}
	link, err := npl.ParseLink(e.Namespace)
	return e.Namespace == "" || err == nil && link.Namespace == e.Namespace
}

func toWire(letters []npl.Letter) []wireLetter {
	wire := make([]wireLetter, len(letters))
	var last npl.Letter
	for i, l := range letters {
		wire[i] = wireLetter{Kind: l.Kind, Ask: l.Ask, Body: l.Body}
		if l.To != last.To {
			wire[i].To = l.To
		}
		if l.From != last.From {
			wire[i].From = l.From
		}
		last = l
	}
	return wire
}

// errViolation marks what a peer that follows the protocol never does.
var errViolation = errors.New("it sent")

func violation(format string, args ...any) error {
	return fmt.Errorf("%w %s", errViolation, fmt.Sprintf(format, args...))
}
