package switchboard

import (
	"bufio"
	"io"
	"net"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/node/internal/framing"
)

// Protocol names the stream and the version of its handshake.
const Protocol protocol.ID = "/paranode/presence/1.0.0"

// Why a call is refused.
const (
	refusedAbsent   = "absent"
	refusedUnproven = "unproven"
	refusedBusy     = "busy"
	refusedCrossed  = "crossed"
)

// greeting is the first frame in each direction. An answer leaves out the seats.
type greeting struct {
	World string `cbor:"1,keyasint,omitempty"`
	From  string `cbor:"2,keyasint,omitempty"`
	To    string `cbor:"3,keyasint,omitempty"`
	Claim []byte `cbor:"4,keyasint,omitempty"`
	// Session tells one start of a member from the next, and Serial counts the
	// greetings of a session. A call that is older than the link has been overtaken.
	Session uint64 `cbor:"5,keyasint,omitempty"`
	Serial  uint64 `cbor:"6,keyasint,omitempty"`
	Refusal string `cbor:"7,keyasint,omitempty"`
}

// The options are valid.
var decoding, _ = cbor.DecOptions{
	MaxNestedLevels: 4,
	MaxMapPairs:     32,
	IndefLength:     cbor.IndefLengthForbidden,
	TagsMd:          cbor.TagsForbidden,
}.DecMode()

func (g greeting) frame() []byte {
	payload, _ := cbor.Marshal(g) // every greeting can be encoded
	return framing.Append(nil, payload)
}

func readGreeting(r *bufio.Reader) (g greeting, err error) {
	payload, err := framing.Read(r, maxGreeting)
	if err == nil {
		err = decoding.Unmarshal(payload, &g)
	}
	return g, err
}

// stream is a libp2p stream, or a pipe within the node.
type stream interface {
	io.ReadWriter
	CloseWrite() error
	Reset() error
	SetWriteDeadline(time.Time) error
}

// pipe has no buffer, so closing it loses nothing that was written.
type pipe struct{ net.Conn }

func (p pipe) CloseWrite() error { return p.Close() }
func (p pipe) Reset() error      { return p.Close() }

// line is a stream and what has been read ahead from it.
type line struct {
	stream
	in *bufio.Reader
}

func newLine(s stream) line { return line{s, bufio.NewReaderSize(s, readBuffer)} }

// drop ends a stream at once. There is nothing to do if that fails.
func drop(s stream) { _ = s.Reset() }
