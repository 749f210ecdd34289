package insight

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/node/internal/framing"
	"paranode/npl"
)

// Protocol is for a world's publisher to look into the groups that others host.
const Protocol protocol.ID = "/paranode/insight/1.0.0"

type purpose uint8

const (
	forFigures purpose = iota + 1
	forState
	forLog
	forMap
	forDelivery
	forTrace
)

// request holds the fields of every purpose; each uses some.
type request struct {
	Purpose purpose `cbor:"1,keyasint"`
	// Grant says which world it is about, and that the caller may ask.
	Grant []byte  `cbor:"2,keyasint"`
	Group string  `cbor:"3,keyasint,omitempty"`
	Path  string  `cbor:"4,keyasint,omitempty"`
	After int64   `cbor:"5,keyasint,omitempty"`
	X     float64 `cbor:"6,keyasint,omitempty"`
	Z     float64 `cbor:"7,keyasint,omitempty"`
	Wait  bool    `cbor:"8,keyasint,omitempty"`
	Trace uint64  `cbor:"9,keyasint,omitempty"`
	Hop   uint64  `cbor:"10,keyasint,omitempty"`
	// message is a frame of its own, so that a stranger's is never read.
	message []byte
}

type answer struct {
	Error   string    `cbor:"1,keyasint,omitempty"`
	Groups  []report  `cbor:"2,keyasint,omitempty"`
	State   []byte    `cbor:"3,keyasint,omitempty"`
	Cut     bool      `cbor:"4,keyasint,omitempty"`
	Lines   []LogLine `cbor:"5,keyasint,omitempty"`
	Now     time.Time `cbor:"6,keyasint,omitzero"`
	Map     Map       `cbor:"7,keyasint,omitzero"`
	Outcome Delivery  `cbor:"8,keyasint,omitzero"`
	Steps   []step    `cbor:"9,keyasint,omitempty"`
	// Seq is the caller's note of the last line that it has had.
	Seq int64 `cbor:"-"`
}

// report is what a group says of itself.
type report struct {
	Group    string        `cbor:"1,keyasint"`
	Unseen   string        `cbor:"2,keyasint,omitempty"`
	Stale    bool          `cbor:"3,keyasint,omitempty"`
	Memory   int64         `cbor:"4,keyasint,omitempty"`
	Neurons  []Neuron      `cbor:"5,keyasint,omitempty"`
	Edges    []countedEdge `cbor:"6,keyasint,omitempty"`
	Players  []player      `cbor:"7,keyasint,omitempty"`
	Standbys []string      `cbor:"8,keyasint,omitempty"`
}

// countedEdge is within the group unless it has a World. That, Node and Group are then
// To's, or if Incoming From's.
type countedEdge struct {
	From     string `cbor:"1,keyasint"`
	To       string `cbor:"2,keyasint"`
	Messages int64  `cbor:"3,keyasint"`
	Incoming bool   `cbor:"4,keyasint,omitempty"`
	World    string `cbor:"5,keyasint,omitempty"`
	Node     string `cbor:"6,keyasint,omitempty"`
	Group    string `cbor:"7,keyasint,omitempty"`
}

type player struct {
	Node string `cbor:"1,keyasint"`
	Nick string `cbor:"2,keyasint"`
}

// step starts a hop if it has a Kind, and otherwise tells what became of one.
type step struct {
	Hop uint64 `cbor:"1,keyasint"`
	// At is by the reporting node's clock, from when it joined the trace.
	At     time.Duration `cbor:"2,keyasint,omitempty"`
	Kind   npl.HopKind   `cbor:"3,keyasint,omitempty"`
	Parent uint64        `cbor:"4,keyasint,omitempty"`
	From   string        `cbor:"5,keyasint,omitempty"`
	To     string        `cbor:"6,keyasint,omitempty"`
	World  string        `cbor:"7,keyasint,omitempty"`
	Node   string        `cbor:"8,keyasint,omitempty"`
	Group  string        `cbor:"9,keyasint,omitempty"`

	Ran          bool          `cbor:"10,keyasint,omitempty"`
	Took         time.Duration `cbor:"11,keyasint,omitempty"`
	Instructions int64         `cbor:"12,keyasint,omitempty"`
	Failure      npl.Failure   `cbor:"13,keyasint,omitempty"`
	Cause        string        `cbor:"14,keyasint,omitempty"`
	// Cut says that the node has reached its limit of hops, at this one.
	Cut bool `cbor:"15,keyasint,omitempty"`
}

// Scripts write any bytes, and JSON has no word for NaN. The options are valid.
var (
	encoding, _ = cbor.EncOptions{Time: cbor.TimeUnixMicro}.EncMode()
	decoding, _ = cbor.DecOptions{
		MaxNestedLevels: 6, MaxArrayElements: maxEdges, MaxMapPairs: 32, IndefLength: cbor.IndefLengthForbidden,
		TagsMd: cbor.TagsForbidden, UTF8: cbor.UTF8DecodeInvalid, NaN: cbor.NaNDecodeForbidden, Inf: cbor.InfDecodeForbidden,
	}.DecMode()
)

// writeFrame writes a varint length and CBOR.
func writeFrame[Frame any](w io.Writer, frame Frame) error {
	payload, err := encoding.Marshal(frame)
	if err == nil {
		_, err = w.Write(framing.Append(nil, payload))
	}
	return err
}

func readFrame[Frame any](r *bufio.Reader, limit uint64) (frame Frame, err error) {
	payload, err := framing.Read(r, limit)
	if err != nil {
		return frame, err
	}
	if err := decoding.Unmarshal(payload, &frame); err != nil {
		return frame, fmt.Errorf("it sent a malformed frame: %w", err)
	}
	return frame, nil
}
