package gateway

import (
	"bufio"
	"encoding/json"
	"io"
	"time"

	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-msgio"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/node/internal/framing"
)

// Protocol has frames with a varint length: a Hello, a welcome in answer, both in JSON,
// and then one PDU each, in both directions. An empty frame is a sign of life.
const Protocol protocol.ID = "/paranode/dis/1.0.0"

const (
	// Each end writes at least every pulse, and gives the other up after silence.
	pulse, silence = time.Second, 5 * time.Second
	// maxReason bounds what a host says of a refusal.
	maxReason = 300
)

// Stream is a libp2p stream, or a pipe within one node.
type Stream interface {
	io.ReadWriteCloser
	SetReadDeadline(time.Time) error
	SetWriteDeadline(time.Time) error
}

// Hello says which scene a gateway wants.
type Hello struct {
	World    string       `json:"world"`
	Group    string       `json:"group"`
	Settings dis.Settings `json:"settings"`
	// Brings says that it would bring entities and events too.
	Brings bool `json:"brings"`
}

type welcome struct {
	Refusal string `json:"refusal,omitempty"`
	Brings  bool   `json:"brings"`
}

// wire may be read by one goroutine and written by another.
type wire struct {
	Stream
	frames msgio.Reader
}

func newWire(s Stream) wire {
	return wire{s, msgio.NewVarintReaderSize(bufio.NewReader(s), pdu.MaxBytes)}
}

func (w wire) read() ([]byte, error) {
	_ = w.SetReadDeadline(time.Now().Add(silence)) // if it fails, so does the read
	return w.frames.ReadMsg()
}

func (w wire) write(frames ...[]byte) error {
	var all []byte
	for _, frame := range frames {
		all = framing.Append(all, frame)
	}
	_ = w.SetWriteDeadline(time.Now().Add(silence))
	_, err := w.Write(all)
	return err
}

func readJSON[T Hello | welcome](w wire) (message T, err error) {
	frame, err := w.read()
	if err == nil {
		err = json.Unmarshal(frame, &message)
	}
	return message, err
}

func writeJSON[T Hello | welcome](w wire, message T) error {
	frame, err := json.Marshal(message)
	if err == nil {
		err = w.write(frame)
	}
	return err
}
