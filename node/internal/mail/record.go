package mail

import (
	"errors"
	"fmt"

	"github.com/fxamacker/cbor/v2"
)

// A record is its version in a byte, and then CBOR. Numbers in keys have 16 hex digits.
//
//	memory           the box's memory, if the records miss nothing that others were told
//	i/SERIAL         an inlet, likewise
//	r/SERIAL         a route that has letters to deliver
//	r/SERIAL/NUMBER  a batch of them, from that number on
const (
	recordVersion = 1

	memoryKey   = "memory"
	inletPrefix = "i/"
	routePrefix = "r/"
)

type inletRecord struct {
	_       struct{} `cbor:",toarray"`
	Channel uint64
	// Node is empty for a sender that has a claim.
	Node, Namespace, Group string
	Memory                 uint64
	Started                bool
	Taken                  uint64
}

type routeRecord struct {
	_                      struct{} `cbor:",toarray"`
	Channel                uint64
	Node, Namespace, Group string
	// Memory is the receiver's, or zero if none has accepted the channel.
	Memory uint64
	// The letters are those from First to before End. Those from Unsent on never left.
	First, Unsent, End uint64
}

func numberedKey(prefix string, n uint64) string { return fmt.Sprintf("%s%016x", prefix, n) }

func encodeRecord[T any](record T) []byte {
	payload, _ := cbor.Marshal(record) // every record can be encoded
	return append([]byte{recordVersion}, payload...)
}

func decodeRecord[T any](value []byte) (record T, err error) {
	switch {
	case len(value) == 0 || value[0] == 0:
		err = errors.New("it has no version")
	case value[0] > recordVersion:
		err = fmt.Errorf("it has version %d, and this Paranode reads up to %d: upgrade it", value[0], recordVersion)
	case len(value) > maxFrame:
		err = fmt.Errorf("it has %d bytes, over the limit of %d", len(value), maxFrame)
	default:
		err = decoding.Unmarshal(value[1:], &record)
	}
	return record, err
}
