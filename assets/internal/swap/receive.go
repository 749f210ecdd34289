package swap

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/network"

	"paranode/assets/internal/packs"
)

// inlet is a listener to one of a peer's streams.
type inlet struct {
	*link
	stream network.Stream
}

func (s *Swap) receive(stream network.Stream) {
	s.mu.Lock()
	if s.life.Err() != nil {
		s.mu.Unlock()
		_ = stream.Reset()
		return
	}
	s.tasks.Add(1)
	in := inlet{s.link(stream.Conn().RemotePeer()), stream}
	s.mu.Unlock()
	defer s.tasks.Done()
	defer s.dropIfGone(in.id)
	defer context.AfterFunc(in.life, func() { _ = stream.Reset() })()
	var err error
	for r := bufio.NewReader(stream); err == nil; {
		err = readMessage(r, in)
	}
	if !errors.Is(err, io.EOF) || stream.Close() != nil {
		_ = stream.Reset()
	}
}

func (in inlet) want(e entry) {
	s := in.swap
	s.mu.Lock()
	defer s.mu.Unlock()
	in.note(e)
	for src := range s.active {
		if e.cid == src.root && !e.cancel { // so it is fetching the same release
			m := src.member(in.link)
			m.partial = true
			src.enrol(m)
		}
	}
}

func (in inlet) wantsEnd(full bool) {
	in.swap.mu.Lock()
	defer in.swap.mu.Unlock()
	in.endList(full)
}

func (in inlet) presence(c cid.Cid, has bool) {
	key, err := packs.KeyOf(c)
	if err != nil {
		return
	}
	in.swap.mu.Lock()
	defer in.swap.mu.Unlock()
	for src := range in.swap.active {
		src.learn(in.link, key, has)
	}
}

func (in inlet) pending() {
	in.swap.mu.Lock()
	defer in.swap.mu.Unlock()
	in.promised()
}

func (in inlet) block(r io.Reader, size int) error {
	defer func() { _ = in.stream.SetReadDeadline(time.Time{}) }()
	read := 0
	if in.reserve(size) {
		data, began := make([]byte, size), time.Now()
		var err error
		read, err = in.fill(r, data)
		if err == nil && read == size {
			in.take(data, time.Since(began))
		}
		if in.release(size); err != nil {
			return err
		}
	}
	_, err := io.CopyN(io.Discard, r, int64(size-read))
	return err
}

// reserve reports whether a block could be one that the peer was asked for.
func (in inlet) reserve(size int) bool {
	in.swap.mu.Lock()
	defer in.swap.mu.Unlock()
	room := int64(eagerBytes)
	if in.owed > 0 {
		room += in.owedBytes + packs.MaxBlock
	}
	if len(in.swap.active) == 0 || in.buffered+int64(size) > room {
		return false
	}
	in.buffered, in.large = in.buffered+int64(size), in.large+laneOf(size)
	return true
}

func (in inlet) release(size int) {
	in.swap.mu.Lock()
	defer in.swap.mu.Unlock()
	in.buffered, in.large = in.buffered-int64(size), in.large-laneOf(size)
}

// fill reads at the owner's rate, and stops early if the peer no longer owes us anything.
func (in inlet) fill(r io.Reader, data []byte) (read int, err error) {
	s := in.swap
	for n, allowed := 0, 0; read < len(data); read, allowed = read+n, allowed-n {
		s.mu.Lock()
		owes := in.owed > 0
		if owes && n > 0 {
			in.sending(n, s.fastest)
		}
		s.mu.Unlock()
		switch {
		case !owes && len(data) > eagerBytes:
			return read, nil
		case !owes: // or strangers could use up the rate
			allowed = len(data) - read
		case allowed == 0:
			if allowed, err = s.fetching.take(in.life, len(data)-read); err != nil {
				return read, err
			}
		}
		_ = in.stream.SetReadDeadline(time.Now().Add(streamPatience))
		if n, err = io.ReadAtLeast(r, data[read:read+allowed], 1); err != nil {
			return read, err
		}
	}
	return read, nil
}

// take stores a block if it is needed. It is named by its data, so a wrong one is not.
func (in inlet) take(data []byte, took time.Duration) {
	s, key := in.swap, packs.Key(sha256.Sum256(data))
	s.mu.Lock()
	needed := false
	for src := range s.active {
		needed = needed || src.needs[key] != nil
		src.learn(in.link, key, true)
	}
	s.mu.Unlock()
	if !needed {
		return
	}
	err := s.store.Put(key, data)
	s.mu.Lock()
	defer s.mu.Unlock()
	in.failed, in.waited = false, 0
	in.expect()
	if len(data) > smallBlock {
		s.fastest = max(s.fastest/2, float64(len(data))/max(took, pollInterval).Seconds())
	}
	for src := range s.active {
		src.deliver(in.link, arrival{key: key, data: data, size: len(data), err: err})
	}
}
