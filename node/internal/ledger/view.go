package ledger

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
)

// A file's seal follows its format line, and says how much of it is known to have been
// on the disk. A flaw before that is damage, and one after it a write that was cut off.
const (
	sealOffset = int64(len(formatLine))
	sealBytes  = 8 + 4
)

func seal(size int64) []byte {
	data := order.AppendUint64(nil, uint64(size))
	return order.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

// view is the first bytes of a file, which never change.
type view struct {
	file file
	path string
	size int64
	// ragged says that it may end in a write that was cut off.
	ragged bool
}

func (f folder) view(name string, flag int) (view, error) {
	v := view{path: f.path(name)}
	var err error
	if v.file, err = f.disk.open(v.path, flag); err != nil {
		return view{}, cannotRead(v.path, err)
	}
	if v.size, err = v.file.Seek(0, io.SeekEnd); err != nil {
		return view{}, errors.Join(cannotRead(v.path, err), v.file.Close())
	}
	return v, nil
}

// look passes a file to use while it is open.
func (f folder) look(name string, use func(view) error) error {
	v, err := f.view(name, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer v.file.Close()
	return use(v)
}

func (v view) frames(from int64) *frameReader {
	r := newFrameReader(io.NewSectionReader(v.file, from, v.size-from), v.size-from)
	r.offset = from
	return r
}

// first reads up to the end of the first frame. sealed is 0 if the seal is torn.
func (v view) first() (r *frameReader, sealed int64, f frame, err error) {
	r = newFrameReader(io.NewSectionReader(v.file, 0, v.size), max(v.size, 256))
	if err := r.readFormat(); err != nil {
		return nil, 0, nil, err
	}
	if err := r.fill(sealBytes); err != nil {
		return nil, 0, nil, err
	}
	if size := int64(order.Uint64(r.buffer)); string(seal(size)) == string(r.buffer) {
		sealed = size
	}
	r.offset += sealBytes
	f, err = r.next()
	return r, sealed, f, cutShort(err)
}

// step is where a log has the batch that follows the state with a Sum.
type step struct {
	parent uint64
	offset int64
}

// survey is what reading a log through finds.
type survey struct {
	preface
	steps    []step
	advanced bool
	// whole bytes are sound, and sealed ones have to be.
	whole, sealed int64
}

// scan passes visit the records of the snapshot, and then the changes since. visit's
// errors come back as they are.
func (v view) scan(visit func(changes) error) (s survey, err error) {
	var refusal error
	err = v.scanInto(&s, func(c changes) error {
		refusal = visit(c)
		return refusal
	})
	if refusal != nil {
		return s, refusal
	}
	return s, cannotRead(v.path, err)
}

func (v view) scanInto(s *survey, visit func(changes) error) error {
	r, sealed, f, err := v.first()
	if err != nil {
		return err
	}
	if s.preface, err = parsePreface(f); err != nil {
		return err
	}
	if err := r.readRecords(visit); err != nil {
		return err
	}
	if s.sealed = v.size; v.ragged {
		s.sealed = sealed
	}
	for err == nil {
		s.whole = r.offset
		if f, err = r.next(); err == nil {
			err = s.take(f, visit)
		}
	}
	if err = cutShort(err); isFlaw(err) && s.whole >= s.sealed {
		return nil
	}
	return err
}

func (s *survey) take(f frame, visit func(changes) error) error {
	e, err := parseEntry(f)
	if err != nil {
		return err
	}
	switch {
	case e.follows(s.mark):
		s.advance(e)
		s.advanced = true
		err = visit(e.changes)
	case e.mark.Index > s.mark.Index || s.advanced:
		return errMisplaced
	default: // the snapshot has it already, and it is there for followers
	}
	s.steps = addStep(s.steps, step{e.parent, s.whole})
	return err
}

func addStep(steps []step, next step) []step {
	if len(steps) == maxSteps {
		steps = steps[1:]
	}
	return append(steps, next)
}

// state finds the records that count, and gives a source that reads them from the file.
func (v view) state() (lineage, source, error) {
	latest, seen := map[string]int{}, 0
	s, err := v.scan(func(c changes) error {
		for key, value := range c.all {
			if seen++; value == nil {
				delete(latest, string(key))
			} else {
				latest[string(key)] = seen
			}
		}
		return nil
	})
	counts := make([]bool, seen+1)
	for _, place := range latest {
		counts[place] = true
	}
	return s.lineage, func(put func(key, value []byte) error) error {
		seen := 0
		_, err := v.scan(func(c changes) error {
			for key, value := range c.all {
				if seen++; seen >= len(counts) || !counts[seen] {
					continue
				}
				if err := put(key, value); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	}, err
}
