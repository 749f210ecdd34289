package mail

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"paranode/npl"
)

// Restore brings back what Checkpoint has put, in the order of the keys. A box with a
// claim takes no mail before it, and sends nothing that it restores before a Checkpoint.
// The box must be left by Desert if it fails.
func (b *Box) Restore(saved iter.Seq2[string, []byte]) error {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	s := restoration{box: b}
	for key, value := range saved {
		if err := s.take(key, value); err != nil {
			return fmt.Errorf("cannot restore mail record %.80q: %w", key, err)
		}
		b.holding = true
	}
	if err := s.finishRoute(); err != nil {
		return fmt.Errorf("cannot restore mail: %w", err)
	}
	if b.filedMemory != 0 && !s.crowded {
		b.memory = b.filedMemory
	}
	b.shut = false
	return nil
}

type restoration struct {
	box *Box
	// route is the one whose batches come next, and header its record.
	route  *route
	header routeRecord
	// crowded says that inlets have been left out.
	crowded bool
}

var errMalformed = errors.New("it is malformed")

func (s *restoration) take(key string, value []byte) (err error) {
	if key == memoryKey {
		s.box.filedMemory, err = decodeRecord[uint64](value)
		return err
	}
	if s.route != nil {
		if from, ok := keyNumber(key, s.route.key()+"/"); ok {
			return s.takeBatch(from, value)
		}
	}
	if serial, ok := keyNumber(key, inletPrefix); ok {
		s.box.serial = max(s.box.serial, serial)
		return s.takeInlet(key, value)
	}
	if serial, ok := keyNumber(key, routePrefix); ok {
		s.box.serial = max(s.box.serial, serial)
		return s.takeRoute(serial, value)
	}
	// A newer version may have other keys, and is to be refused as that.
	if len(value) > 0 && value[0] > recordVersion {
		_, err = decodeRecord[struct{}](value)
		return err
	}
	return errors.New("there is no such record")
}

func keyNumber(key, prefix string) (uint64, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(key, prefix), 16, 64)
	return n, err == nil && n <= maxNumber && key == numberedKey(prefix, n)
}

func validEndpoint(e npl.Endpoint) bool {
	return len(e.Node) <= maxNode && (&end{Namespace: e.Namespace, Group: e.Group}).valid()
}

func (s *restoration) takeInlet(key string, value []byte) error {
	b := s.box
	record, err := decodeRecord[inletRecord](value)
	if err != nil {
		return err
	}
	name := inletName{record.Channel, npl.Endpoint{Node: record.Node, Namespace: record.Namespace, Group: record.Group}}
	if !validEndpoint(name.source) || b.inlets[name] != nil {
		return errMalformed
	}
	// Peers decide how many there are, so too many must not cost the group its state.
	if len(b.inlets) >= maxRestoredInlets {
		s.crowded = true
		b.drop(key)
		return nil
	}
	b.inlets[name] = &inlet{name: name, box: b, heard: time.Now(), record: key,
		memory: record.Memory, started: record.Started, taken: record.Taken}
	return nil
}

func (s *restoration) takeRoute(serial uint64, value []byte) (err error) {
	if err := s.finishRoute(); err != nil {
		return err
	}
	if s.header, err = decodeRecord[routeRecord](value); err != nil {
		return err
	}
	b, h := s.box, s.header
	to := npl.Endpoint{Node: h.Node, Namespace: h.Namespace, Group: h.Group}
	if !validEndpoint(to) || h.First >= h.End || h.Unsent < h.First || h.Unsent > h.End || h.End > maxNumber {
		return errMalformed
	}
	if len(b.channels) >= maxRoutes || len(b.toNode[to.Node]) >= maxRoutesPerPeer {
		return fmt.Errorf("it is over the limit of %d routes, or %d to one node", maxRoutes, maxRoutesPerPeer)
	}
	r := b.newRoute(h.Channel, to)
	r.restored, r.first, r.memory = true, h.First, h.Memory
	r.filing = filing{serial: serial, filed: true, everFiled: true, saved: h.First}
	s.route = r
	return nil
}

func (s *restoration) takeBatch(from uint64, value []byte) error {
	wire, err := decodeRecord[[]wireLetter](value)
	if err != nil {
		return err
	}
	r := s.route
	letters, ok := fromWire(wire)
	to := from + uint64(len(letters))
	// The first batch may begin with letters that have been delivered.
	if !ok || from > r.saved || from < r.saved && len(r.batches) > 0 || to <= r.saved || to > s.header.End {
		return errMalformed
	}
	size := 0
	for i, l := range letters {
		if size >= batchBytes || len(l.Body) > npl.MaxBody {
			return errMalformed
		}
		size += Cost(l)
		switch number := from + uint64(i); {
		case number < r.first:
			continue
		case number < s.header.Unsent:
			r.launch(l)
		default:
			r.waiting = append(r.waiting, l)
			r.noteUnsent(l)
		}
		r.account(l.To, Cost(l))
	}
	r.batches, r.saved = append(r.batches, batch{from, to}), to
	if r.box.bytes > maxRestoredBytes {
		return fmt.Errorf("the letters are over the limit of %d bytes", maxRestoredBytes)
	}
	return nil
}

func (s *restoration) finishRoute() error {
	if r := s.route; r != nil && r.saved != s.header.End {
		return fmt.Errorf("the letters of record %q from %d on are missing", r.key(), r.saved)
	}
	return nil
}
