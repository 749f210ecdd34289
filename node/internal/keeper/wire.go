package keeper

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/node/internal/ledger"
	"paranode/node/internal/succession"
)

const (
	standbyProtocol protocol.ID = "/paranode/standby/1.0.0"
	claimProtocol   protocol.ID = "/paranode/claim/1.0.0"

	// memoryFormat is the version of a ledger's note.
	memoryFormat = 1
)

// purpose is what a stream of the standby protocol is for.
type purpose uint8

const (
	toTell purpose = iota + 1
	toCopy
	toOrder
	toPoll
)

// hello is the first frame of either protocol.
type hello struct {
	Namespace string      `cbor:"1,keyasint"`
	Group     string      `cbor:"2,keyasint"`
	Purpose   purpose     `cbor:"3,keyasint,omitempty"`
	Mark      ledger.Mark `cbor:"4,keyasint,omitzero"`
	Heir      peer.ID     `cbor:"5,keyasint,omitempty"`
	Claim     []byte      `cbor:"6,keyasint,omitempty"`
}

func (h hello) key() groupKey { return groupKey{h.Namespace, h.Group} }

// reply answers a hello.
type reply struct {
	Error string `cbor:"1,keyasint,omitempty"`
	Claim []byte `cbor:"2,keyasint,omitempty"`
}

type frame interface {
	hello | reply | succession.Status
}

func writeFrame[T frame](s network.Stream, f T) error {
	data, err := cbor.Marshal(f)
	if err != nil {
		return err
	}
	_ = s.SetWriteDeadline(time.Now().Add(callTime))
	_, err = s.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(data))), data...))
	return err
}

// readFrame reads nothing beyond the frame, since a state may follow it.
func readFrame[T frame](r io.Reader) (f T, err error) {
	var head [2]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return f, err
	}
	size := binary.BigEndian.Uint16(head[:])
	if size > maxFrame {
		return f, fmt.Errorf("a frame of %d bytes is over the limit of %d", size, maxFrame)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return f, fmt.Errorf("a frame is cut short: %w", io.ErrUnexpectedEOF)
	}
	return f, cbor.Unmarshal(data, &f)
}

// call opens a stream and exchanges the first frames. The stream is reset when ctx
// ends, unless release is called first. patience bounds the wait for the reply.
func (k *Keeper) call(ctx context.Context, id peer.ID, proto protocol.ID, h hello, patience time.Duration) (s network.Stream, answer reply, release func() bool, err error) {
	dialing, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	if k.cfg.Host.Network().Connectedness(id) != network.Connected {
		if err := k.cfg.Connect(dialing, id); err != nil {
			return nil, answer, nil, err
		}
	}
	if s, err = k.cfg.Host.NewStream(dialing, id, proto); err != nil {
		return nil, answer, nil, err
	}
	opened := s // a failure sets s to nil
	release = context.AfterFunc(ctx, func() { _ = opened.Reset() })
	_ = s.SetReadDeadline(time.Now().Add(patience))
	if err = writeFrame(s, h); err == nil {
		answer, err = readFrame[reply](s)
	}
	if err != nil {
		release()
		_ = s.Reset()
		return nil, answer, nil, err
	}
	_ = s.SetDeadline(time.Time{})
	return s, answer, release, nil
}

// ask is a call that ends with its reply.
func (k *Keeper) ask(ctx context.Context, id peer.ID, proto protocol.ID, h hello, patience time.Duration) (reply, error) {
	s, answer, release, err := k.call(ctx, id, proto, h, patience)
	if err == nil {
		release()
		_ = s.Close()
	}
	return answer, err
}

// handler reads a stream's hello. The stream is reset unless serve succeeds.
func (k *Keeper) handler(serve func(network.Stream, hello) error) network.StreamHandler {
	return func(s network.Stream) {
		if !k.enter() {
			_ = s.Reset()
			return
		}
		defer k.wg.Done()
		defer context.AfterFunc(k.ctx, func() { _ = s.Reset() })()
		_ = s.SetReadDeadline(time.Now().Add(callTime))
		h, err := readFrame[hello](s)
		if err == nil {
			err = serve(s, h)
		}
		if err != nil {
			_ = s.Reset()
			return
		}
		_ = s.Close()
	}
}

type storedMemory struct {
	Format int             `cbor:"1,keyasint"`
	Memory cbor.RawMessage `cbor:"2,keyasint"`
}

func encodeMemory(memory succession.Memory) []byte {
	body, _ := cbor.Marshal(memory) // all of it can be encoded
	note, _ := cbor.Marshal(storedMemory{memoryFormat, body})
	return note
}

func decodeMemory(note []byte) (memory succession.Memory, err error) {
	if note == nil {
		return memory, nil
	}
	var stored storedMemory
	if err = cbor.Unmarshal(note, &stored); stored.Format > memoryFormat {
		return memory, fmt.Errorf("its note of who hosts has format %d, which is newer than this version reads (%d): upgrade paranode", stored.Format, memoryFormat)
	}
	if err != nil || stored.Format < 1 || cbor.Unmarshal(stored.Memory, &memory) != nil {
		return succession.Memory{}, errors.New("its note of who hosts is damaged: restore the folder from a backup")
	}
	return memory, nil
}
