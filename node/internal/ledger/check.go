package ledger

import "errors"

// Check reads all of a ledger's files and gives an error for each that cannot be
// used. It changes nothing, and the ledger may be open.
func Check(dir string) (problems []error) {
	f := folder{osDisk{}, dir}
	note := func(err error) {
		if err = ignoreAbsence(err); err != nil {
			problems = append(problems, err)
		}
	}
	numbers, err := f.logs()
	if err != nil {
		return []error{err}
	}
	if len(numbers) > 0 {
		log := logName(numbers[len(numbers)-1])
		if err = f.readThrough(log, true); errors.Is(err, ErrDamaged) {
			err = f.readThrough(log, true) // its seal may have been moved past the size that was seen
		}
		note(err)
	}
	_, err = f.readNote()
	note(err)
	forks, err := f.named(forkSuffix)
	note(err)
	for _, id := range forks {
		note(f.readThrough(id+forkSuffix, false))
	}
	return problems
}

func (f folder) readThrough(name string, ragged bool) error {
	return f.look(name, func(v view) error {
		v.ragged = ragged
		_, err := v.scan(func(changes) error { return nil })
		return err
	})
}
