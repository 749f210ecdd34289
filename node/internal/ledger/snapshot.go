package ledger

import (
	"bytes"
	"io"
)

// preface begins a snapshot.
type preface struct {
	lineage
	// Of a fork: when it was kept, in Unix nanoseconds, and its Use since it parted.
	kept, ownUse uint64
}

func (p preface) frame() frame {
	m := p.mark
	f := newFrame(beginFrame, 0).with(m.Origin, m.Epoch, m.Index, m.Use, m.Sum, p.kept, p.ownUse)
	for _, r := range p.runs {
		f = f.with(r.id, r.lastIndex, r.lastUse)
	}
	return f.finish()
}

func parsePreface(f frame) (p preface, err error) {
	if f.kind() != beginFrame {
		return p, errMisplaced
	}
	m := &p.mark
	rest, ok := cutNumbers(f.payload(), &m.Origin, &m.Epoch, &m.Index, &m.Use, &m.Sum, &p.kept, &p.ownUse)
	for ok && len(rest) > 0 && len(p.runs) < maxRuns {
		var r run
		rest, ok = cutNumbers(rest, &r.id, &r.lastIndex, &r.lastUse)
		p.runs = append(p.runs, r)
	}
	if !ok || len(rest) > 0 {
		return preface{}, errMalformed
	}
	return p, nil
}

// readRecords reads the rest of a snapshot.
func (r *frameReader) readRecords(visit func(changes) error) error {
	for {
		f, err := r.next()
		if err != nil {
			return cutShort(err)
		}
		records := changes(f.payload())
		switch {
		case f.kind() == endFrame:
			return nil
		case f.kind() != recordsFrame:
			return errMisplaced
		case len(records) == 0 || !records.wellFormed():
			return errMalformed
		}
		if err := visit(records); err != nil {
			return err
		}
	}
}

// source passes each record of a state to put.
type source func(put func(key, value []byte) error) error

func (r Records) source(put func(key, value []byte) error) error {
	for _, record := range r {
		if record.Value == nil {
			continue
		}
		if err := put([]byte(record.Key), record.Value); err != nil {
			return err
		}
	}
	return nil
}

func writeSnapshot(w io.Writer, p preface, records source) error {
	if _, err := w.Write(p.frame()); err != nil {
		return err
	}
	chunk := newFrame(recordsFrame, 0)
	flush := func() (err error) {
		if len(chunk.payload()) > 0 {
			_, err = w.Write(chunk.finish())
			chunk = chunk[:frameHeader]
		}
		return err
	}
	err := records(func(key, value []byte) (err error) {
		if len(chunk)+len(key)+len(value) > chunkBytes {
			err = flush()
		}
		chunk = appendChange(chunk, key, value)
		return err
	})
	if err == nil {
		err = flush()
	}
	if err == nil {
		_, err = w.Write(newFrame(endFrame, 0).finish())
	}
	return err
}

// Encode writes a state as Serve would send it.
func Encode(w io.Writer, mark Mark, records Records) error {
	if _, err := io.WriteString(w, formatLine); err != nil {
		return err
	}
	return writeSnapshot(w, preface{lineage: lineage{mark: mark}}, records.source)
}

// Decode reads what Encode wrote, within the limits of Follow.
func Decode(r io.Reader) (Mark, Records, error) {
	stream := newFrameReader(r, maxFrame)
	if err := stream.readFormat(); err != nil {
		return Mark{}, nil, err
	}
	begin, err := stream.next()
	if err != nil {
		return Mark{}, nil, cutShort(err)
	}
	p, err := parsePreface(begin)
	if err != nil {
		return Mark{}, nil, err
	}
	all := contents{}
	err = stream.records(newCensus())(func(key, value []byte) error {
		all[string(key)] = bytes.Clone(value)
		return nil
	})
	if err != nil {
		return Mark{}, nil, err
	}
	return p.mark, all.sorted(), nil
}
