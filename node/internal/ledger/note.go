package ledger

import (
	"fmt"
	"slices"
)

// Note is what SetNote last saved, or nil.
func (l *Ledger) Note() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.note)
}

// SetNote saves a few bytes durably. They are no part of the state, and are not copied.
func (l *Ledger) SetNote(note []byte) error {
	if len(note) > maxNote {
		return fmt.Errorf("cannot save a note in %s: it has more than %d KiB", l.dir, maxNote>>10)
	}
	return l.inTurn(func() error {
		d, err := l.newDraft()
		if err != nil {
			return err
		}
		defer d.discard()
		if _, err := d.Write(append(newFrame(noteFrame, len(note)), note...).finish()); err != nil {
			return err
		}
		if err := d.commit(noteName); err != nil {
			return err
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.note = append([]byte(nil), note...)
		return nil
	})
}

func (f folder) readNote() (note []byte, err error) {
	err = f.look(noteName, func(v view) error {
		_, _, first, err := v.first()
		if err == nil && first.kind() != noteFrame {
			err = errMisplaced
		}
		if err == nil {
			note = append(note, first.payload()...)
		}
		return cannotRead(v.path, err)
	})
	return note, ignoreAbsence(err)
}
