package editor

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"paranode/node/internal/edits"
	"paranode/node/internal/resave"
	"paranode/npl"
)

// change is what a gesture does to the file, whatever else that has by then.
type change func(edits.Document) edits.Document

// step is one that has been saved.
type step struct {
	what          string
	before, after edits.Document
}

// work is the file, its history, and how it differs from the release that runs.
type work struct {
	text []byte
	doc  edits.Document
	// fault says why the file cannot be written to.
	fault error

	done, undone []step

	// The file has had these as lines that were understood. All else that the release
	// declares is foreign, and comes of the author's own code.
	knownItems   map[edits.Key]bool
	knownStrokes map[string]bool
	foreign      edits.Layout
	// edition is that of the release's edits when they were last compared, and stale says
	// that the file has changed since. released says that they were the same.
	edition              int
	stale                bool
	released, previewing bool
	closedAt             int
}

func (w *work) adopt(text []byte, doc edits.Document) {
	if w.text, w.doc, w.stale = text, doc, true; w.knownItems == nil {
		w.knownItems, w.knownStrokes = map[edits.Key]bool{}, map[string]bool{}
	}
	layout := doc.Layout()
	for _, it := range layout.Items {
		w.knownItems[it.Key] = true
	}
	for _, s := range layout.Strokes {
		w.knownStrokes[s.String()] = true
	}
}

// reread takes in what the author has saved by hand.
func (e *Editor) reread() {
	w := &e.work
	text, err := e.folder.readEdits()
	if w.fault = nil; err != nil {
		w.fault = fmt.Errorf("%s: %w", npl.EditsFile, err)
	} else if bytes.Equal(text, w.text) {
		return
	} else if doc, err := edits.Parse(text); err != nil {
		w.fault = fmt.Errorf("%s:%w", npl.EditsFile, err)
	} else if err := doc.Layout().Check(); err != nil {
		w.fault = fmt.Errorf("%s: %w", npl.EditsFile, err)
	} else {
		w.adopt(text, doc)
	}
}

// save writes a document that was made from the one just read.
func (e *Editor) save(doc edits.Document) bool {
	w, text := &e.work, doc.Bytes()
	err := e.fits(doc)
	if len(text) > edits.MaxFile {
		err = errors.New("it would be larger than a script can be")
	}
	if err == nil {
		err = resave.Swap(e.folder.editsPath(), w.text, text)
	}
	if err != nil {
		e.notice = fmt.Sprintf("Cannot save %s: %v", npl.EditsFile, err)
		return false
	}
	w.adopt(text, doc)
	return true
}

func (e *Editor) fits(doc edits.Document) error {
	layout := e.work.withForeign(doc)
	for _, it := range layout.Items {
		if err := it.Check(); err != nil {
			return err
		}
	}
	for _, s := range layout.Strokes {
		if err := s.Check(); err != nil {
			return err
		}
	}
	if !e.stage.CanSculpt(layout.Strokes) {
		return errors.New("the strokes would cover too much ground: use a height map for more")
	}
	return layout.Check()
}

// commit saves a change as one step, and reports whether there was one.
func (e *Editor) commit(what string, do change) bool {
	w := &e.work
	defer e.compare()
	if e.reread(); w.fault != nil {
		return false
	}
	before, after := w.doc, do(w.doc)
	if after.Same(before) || !e.save(after) {
		return false
	}
	w.done, w.undone = append(w.done[max(0, len(w.done)-maxSteps+1):], step{what, before, after}), nil
	e.notice = ""
	return true
}

func (e *Editor) undo() { e.retrace(&e.work.done, &e.work.undone, "undo", "Undid") }
func (e *Editor) redo() { e.retrace(&e.work.undone, &e.work.done, "redo", "Redid") }

// retrace takes the last step of one list backwards, and puts that on the other.
func (e *Editor) retrace(from, to *[]step, verb, past string) {
	defer e.compare()
	if e.reread(); len(*from) == 0 || e.work.fault != nil {
		e.notice = "There is nothing to " + verb + "."
		return
	}
	last := (*from)[len(*from)-1]
	switch doc, ok := e.work.doc.Follow(last.after, last.before); {
	case !ok:
		e.notice = fmt.Sprintf("Cannot %s %s: its line has been changed by hand since.", verb, last.what)
	case e.save(doc):
		*to, e.notice = append(*to, step{last.what, last.after, last.before}), past+" "+last.what+"."
	default:
		return
	}
	*from = (*from)[:len(*from)-1]
}

func (w *work) withForeign(doc edits.Document) edits.Layout {
	own := doc.Layout()
	return edits.Layout{Items: slices.Concat(own.Items, w.foreign.Items), Strokes: slices.Concat(w.foreign.Strokes, own.Strokes)}
}

// tendWork follows the file and the releases.
func (e *Editor) tendWork() {
	w := &e.work
	if !e.Open() && !w.previewing {
		return
	}
	_, edition := e.stage.Declared()
	if edition != w.edition || e.ticks%rereadTicks == 0 {
		e.reread()
	}
	if edition != w.edition || w.stale {
		e.compare()
	}
	if !e.Open() && w.previewing && e.ticks-w.closedAt > releaseTicks {
		w.previewing = false
		e.stage.Preview(nil)
	}
}

// compare finds whether the release is the file, and shows the file if not.
func (e *Editor) compare() {
	w := &e.work
	var declared, known edits.Layout
	declared, w.edition = e.stage.Declared()
	w.foreign, w.stale = edits.Layout{}, false
	known.Items, w.foreign.Items = part(declared.Items, func(it edits.Item) bool { return w.knownItems[it.Key] })
	known.Strokes, w.foreign.Strokes = part(declared.Strokes, func(s edits.Stroke) bool { return w.knownStrokes[s.String()] })
	own := w.doc.Layout()
	w.released = w.fault != nil || slices.Equal(own.Items, known.Items) && slices.EqualFunc(own.Strokes, known.Strokes, edits.Stroke.Equal)
	e.preview()
}

func part[T any](all []T, chosen func(T) bool) (in, out []T) {
	for _, v := range all {
		if chosen(v) {
			in = append(in, v)
		} else {
			out = append(out, v)
		}
	}
	return in, out
}

// preview shows the file with the gesture that is under way.
func (e *Editor) preview() {
	w, doc := &e.work, e.work.doc
	drafting := e.gesture != nil && e.gesture.draft != nil && w.fault == nil
	if drafting {
		doc = e.gesture.draft(doc)
	}
	if drafting || !w.released {
		layout := w.withForeign(doc)
		w.previewing = true
		e.stage.Preview(&layout)
	} else if w.previewing {
		w.previewing = false
		e.stage.Preview(nil)
	}
}
