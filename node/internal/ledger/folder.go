package ledger

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The files of a ledger. Each log has a new number, since Windows cannot replace a file
// that is being read.
const (
	logSuffix     = ".log"
	forkSuffix    = ".fork"
	draftSuffix   = ".draft"
	damagedSuffix = ".damaged"
	noteName      = "note"
)

type folder struct {
	disk disk
	dir  string
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func logName(number uint64) string { return fmt.Sprintf("%08d%s", number, logSuffix) }

// named gives the names that have a suffix, without it.
func (f folder) named(suffix string) (stems []string, err error) {
	names, err := f.disk.list(f.dir)
	for _, name := range names {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			stems = append(stems, stem)
		}
	}
	return stems, cannotRead(f.dir, err)
}

// logs gives their numbers in order. The last is the one that counts.
func (f folder) logs() (numbers []uint64, err error) {
	stems, err := f.named(logSuffix)
	for _, stem := range stems {
		if n, err := strconv.ParseUint(stem, 10, 63); err == nil && logName(n) == stem+logSuffix {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// tidy removes what a crash has left.
func (f folder) tidy(oldLogs []uint64) {
	drafts, _ := f.named(draftSuffix)
	for _, stem := range drafts {
		_ = f.disk.remove(f.path(stem + draftSuffix))
	}
	for _, number := range oldLogs {
		_ = f.disk.remove(f.path(logName(number)))
	}
}

// draft is a file that gets its name only once it is whole and on the disk.
type draft struct {
	folder folder
	path   string
	file   file
	w      *bufio.Writer
	size   int64
}

func (f folder) newDraft() (*draft, error) {
	if err := f.disk.makeDir(f.dir); err != nil {
		return nil, cannotSave(f.dir, err)
	}
	path := f.path(fmt.Sprintf("%016x%s", newID(), draftSuffix))
	file, err := f.disk.open(path, os.O_RDWR|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, cannotSave(f.dir, err)
	}
	d := &draft{folder: f, path: path, file: file, w: bufio.NewWriterSize(io.NewOffsetWriter(file, 0), chunkBytes)}
	_, _ = d.Write(append([]byte(formatLine), seal(0)...)) // into the buffer
	return d, nil
}

func (d *draft) Write(p []byte) (int, error) {
	n, err := d.w.Write(p)
	d.size += int64(n)
	return n, cannotSave(d.folder.dir, err)
}

func (d *draft) sync() error {
	err := d.w.Flush()
	if err == nil {
		_, err = d.file.WriteAt(seal(d.size), sealOffset)
	}
	if err == nil {
		err = d.file.Sync()
	}
	return cannotSave(d.folder.dir, err)
}

// commit may have given the name though it fails.
func (d *draft) commit(name string) error {
	if err := d.sync(); err != nil {
		return err
	}
	err := d.file.Close()
	d.file = nil
	if err == nil {
		err = d.folder.disk.rename(d.path, d.folder.path(name))
	}
	if err == nil {
		err = d.folder.disk.syncDir(d.folder.dir)
	}
	return cannotSave(d.folder.dir, err)
}

// discard removes a draft, unless it has been committed.
func (d *draft) discard() {
	if d.file != nil {
		_ = d.file.Close()
	}
	_ = d.folder.disk.remove(d.path)
}

// SetAside renames the damaged files of a ledger that is not open, so that Open works:
// with no state if its log was among them, and with no note if that was. Forks stay.
// It gives the new paths.
func SetAside(dir string) (moved []string, err error) { return folder{osDisk{}, dir}.setAside() }

func (f folder) setAside() (moved []string, err error) {
	var names []string
	numbers, err := f.logs()
	if err != nil {
		return nil, err
	}
	if len(numbers) > 0 {
		log, _, err := f.openLog(numbers[len(numbers)-1], func(changes) error { return nil })
		switch {
		case err == nil:
			_ = log.file.Close()
		case errors.Is(err, ErrDamaged):
			for _, number := range numbers { // or an older one would come back
				names = append(names, logName(number))
			}
		default:
			return nil, err
		}
	}
	if _, err := f.readNote(); errors.Is(err, ErrDamaged) {
		names = append(names, noteName)
	}
	for _, name := range names {
		to := f.path(fmt.Sprintf("%s.%08x%s", name, newID()>>32, damagedSuffix))
		if err := f.disk.rename(f.path(name), to); err != nil {
			return moved, fmt.Errorf("cannot set aside damaged state: %w", err)
		}
		moved = append(moved, to)
	}
	return moved, nil
}
