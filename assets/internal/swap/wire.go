package swap

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/protocol"
	"google.golang.org/protobuf/encoding/protowire"

	"paranode/assets/internal/packs"
)

const bitswapProtocol protocol.ID = "/ipfs/bitswap/1.2.0"

// The field numbers of Bitswap's protocol buffers.
const (
	messageWantlist, messageBlock, messagePresence, messagePending = 1, 3, 4, 5
	wantlistEntry, wantlistFull                                    = 1, 2
	entryCID, entryPriority, entryCancel, entryType, entryDontHave = 1, 2, 3, 4, 5
	blockPrefix, blockData                                         = 1, 2
	presenceCID, presenceType                                      = 1, 2
)

// urgent is the highest priority.
const urgent = math.MaxInt32

var errMalformed = errors.New("not a Bitswap message within the limits")

// entry is a want, or the end of one.
type entry struct {
	cid      cid.Cid
	priority int32
	// onlyAsk wants a HAVE in place of the block, and orSay a DONT_HAVE in place of silence.
	cancel, onlyAsk, orSay bool
}

// listener takes the parts of a message as they arrive, so that none is held whole.
type listener interface {
	want(entry)
	// wantsEnd follows a list of wants. A full one replaces those before it.
	wantsEnd(full bool)
	presence(c cid.Cid, has bool)
	// pending says that the sender has blocks queued for us.
	pending()
	// block must read size bytes or fail.
	block(data io.Reader, size int) error
}

// section is the unread part of a message or of a field within one.
type section struct {
	*bufio.Reader
	left uint64
}

func (s *section) ReadByte() (byte, error) {
	if s.left == 0 {
		return 0, errMalformed
	}
	s.left--
	return s.Reader.ReadByte()
}

// fields visits each number, and each field with a length. What visit leaves unread is skipped.
func (s *section) fields(visit func(field protowire.Number, value uint64, body *section) error) error {
	body := &section{Reader: s.Reader}
	for s.left > 0 {
		tag, err := binary.ReadUvarint(s)
		if err != nil {
			return err
		}
		field, kind := protowire.DecodeTag(tag)
		value, err := binary.ReadUvarint(s)
		switch {
		case err != nil:
			return err
		case kind == protowire.BytesType && value <= s.left:
			body.left, s.left, value = value, s.left-value, 0
		case kind != protowire.VarintType:
			return errMalformed
		}
		if err := visit(field, value, body); err != nil {
			return err
		}
		if _, err := s.Discard(int(body.left)); err != nil {
			return err
		}
		body.left = 0
	}
	return nil
}

func (s *section) cid() (cid.Cid, error) {
	if s.left > maxEntry {
		return cid.Undef, nil // which names nothing that we have or want
	}
	data, err := s.Peek(int(s.left))
	if err != nil {
		return cid.Undef, err
	}
	return cid.Cast(data)
}

func readMessage(r *bufio.Reader, to listener) error {
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return err
	}
	if size > maxMessage {
		return errMalformed
	}
	return (&section{r, size}).fields(func(field protowire.Number, value uint64, body *section) error {
		switch field {
		case messageWantlist:
			return readWantlist(body, to)
		case messageBlock:
			return readBlock(body, to)
		case messagePresence:
			return readPresence(body, to)
		case messagePending:
			if value > 0 {
				to.pending()
			}
		}
		return nil
	})
}

func readWantlist(list *section, to listener) error {
	full := false
	err := list.fields(func(field protowire.Number, value uint64, body *section) error {
		if field != wantlistEntry {
			full = full || field == wantlistFull && value != 0
			return nil
		}
		e, err := readEntry(body)
		if err == nil && e.cid.Defined() {
			to.want(e)
		}
		return err
	})
	to.wantsEnd(full)
	return err
}

func readEntry(s *section) (e entry, err error) {
	err = s.fields(func(field protowire.Number, value uint64, body *section) (err error) {
		switch field {
		case entryCID:
			e.cid, err = body.cid()
		case entryPriority:
			e.priority = int32(value)
		case entryCancel:
			e.cancel = value != 0
		case entryType:
			e.onlyAsk = value != 0
		case entryDontHave:
			e.orSay = value != 0
		}
		return err
	})
	return e, err
}

// readBlock ignores the prefix: a block is known by the SHA-256 of its data.
func readBlock(s *section, to listener) error {
	return s.fields(func(field protowire.Number, _ uint64, body *section) error {
		if field != blockData {
			return nil
		}
		size := body.left
		if body.left = 0; size > packs.MaxBlock {
			return errMalformed
		}
		return to.block(body.Reader, int(size))
	})
}

func readPresence(s *section, to listener) error {
	c, has := cid.Undef, true
	err := s.fields(func(field protowire.Number, value uint64, body *section) (err error) {
		switch field {
		case presenceCID:
			c, err = body.cid()
		case presenceType:
			has = value == 0
		}
		return err
	})
	if err == nil && c.Defined() {
		to.presence(c, has)
	}
	return err
}
