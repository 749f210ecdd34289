package mail

import (
	"slices"

	"paranode/npl"
)

// filing is what a route knows of its records.
type filing struct {
	serial uint64
	// filed says that it has records, and everFiled that a successor might resume it.
	filed, everFiled bool
	// Letters before saved have been in a record, which fixes their numbers. Those before
	// aged had been sent at the last checkpoint, and those before cleared may leave a
	// box that is holding.
	saved, aged, cleared uint64
	batches              []batch
	// recalled says that some waiting letters are no longer wanted.
	recalled bool
	// blanked numbers those that have become blank since they were saved.
	blanked []uint64
}

// batch is the numbers of the letters in one record.
type batch struct{ from, to uint64 }

// blank keeps the number of a saved letter that has been recalled. It answers no ask.
var blank = npl.Letter{Kind: npl.Reply, To: "-", From: "-"}

func isBlank(l npl.Letter) bool { return l.Kind == npl.Reply && l.Ask == 0 }

// touch notes a change for the next checkpoint. Where an inlet stands is of use only in
// exact records: after any others, nobody can say what has run.
func (in *inlet) touch() {
	if b := in.box; b.exact() && !in.forgotten {
		b.changing()
		b.dirtyInlets[in] = struct{}{}
	}
}

func (in *inlet) save(put func(key string, value []byte)) {
	if in.record == "" {
		in.box.serial++
		in.record = numberedKey(inletPrefix, in.box.serial)
	}
	from := in.name.source
	put(in.record, encodeRecord(inletRecord{
		Channel: in.name.channel, Node: from.Node, Namespace: from.Namespace, Group: from.Group,
		Memory: in.memory, Started: in.started, Taken: in.taken,
	}))
}

func (in *inlet) unfile() {
	delete(in.box.dirtyInlets, in)
	if in.record != "" {
		in.box.drop(in.record)
		in.record = ""
	}
}

func (b *Box) drop(key string) {
	b.changing()
	b.obsolete = append(b.obsolete, key)
}

func (r *route) touch() {
	if b := r.box; b.kept && !r.ended {
		b.changing()
		b.dirtyRoutes[r] = struct{}{}
	}
}

// remember notes the memory of the receiver that letters will now go to.
func (r *route) remember(memory uint64) {
	if r.filed && r.memory != memory {
		r.touch()
		r.box.urgent = true
		r.box.Wake()
	}
	r.memory = memory
}

func (r *route) key() string { return numberedKey(routePrefix, r.serial) }

func (r *route) batchKey(b batch) string { return numberedKey(r.key()+"/", b.from) }

func (r *route) unfile() {
	delete(r.box.dirtyRoutes, r)
	for _, b := range r.batches {
		r.box.drop(r.batchKey(b))
	}
	if r.filed {
		r.box.drop(r.key())
	}
	r.filed, r.batches = false, nil
}

// save puts the letters that have not been delivered. Unless the records are exact it
// leaves out those since the last checkpoint, most of which will be by the next.
func (r *route) save(put func(key string, value []byte)) {
	r.weed()
	b, blanked := r.box, r.blanked
	r.blanked = nil
	slices.Sort(blanked)
	end := r.sent() + uint64(len(r.waiting))
	upTo := min(r.aged, end)
	if r.aged = end; b.exact() {
		upTo = end
	}
	for len(r.batches) > 0 && r.batches[0].to <= r.first {
		put(r.batchKey(r.batches[0]), nil)
		r.batches = r.batches[1:]
	}
	for i, old := range r.batches {
		if at, _ := slices.BinarySearch(blanked, old.from); at < len(blanked) && blanked[at] < old.to {
			if r.batches[i].from = max(old.from, r.first); r.batches[i] != old {
				put(r.batchKey(old), nil)
			}
			r.putBatch(put, r.batches[i])
		}
	}
	for from := max(r.saved, r.first); from < upTo; from = r.saved {
		next := batch{from, from}
		for size := 0; next.to < upTo && size < batchBytes; next.to++ {
			size += Cost(r.letter(next.to))
		}
		r.putBatch(put, next)
		r.batches, r.saved = append(r.batches, next), next.to
	}
	r.putHeader(put)
	if max(r.saved, r.first) >= end {
		delete(b.dirtyRoutes, r)
	}
}

func (r *route) putHeader(put func(key string, value []byte)) {
	if len(r.batches) == 0 {
		if r.filed {
			put(r.key(), nil)
		}
		r.filed = false
		return
	}
	unsent := r.saved
	if r.box.suspended || r.memory == 0 {
		unsent = r.sent()
	}
	r.filed, r.everFiled = true, true
	put(r.key(), encodeRecord(routeRecord{
		Channel: r.id, Node: r.to.Node, Namespace: r.to.Namespace, Group: r.to.Group,
		Memory: r.memory, First: r.first, Unsent: min(unsent, r.saved), End: r.saved,
	}))
}

func (r *route) putBatch(put func(key string, value []byte), b batch) {
	letters := make([]npl.Letter, b.to-b.from)
	for i := range letters {
		letters[i] = r.letter(b.from + uint64(i))
	}
	put(r.batchKey(b), encodeRecord(toWire(letters)))
}

func (r *route) letter(number uint64) npl.Letter {
	if number < r.sent() {
		return r.inFlight[number-r.first]
	}
	return r.waiting[number-r.sent()]
}

// weed takes out the letters that have been recalled, so that no successor sends them.
func (r *route) weed() {
	if !r.recalled {
		return
	}
	kept := r.waiting[:0]
	for _, l := range r.waiting {
		if !r.wanted(l) {
			if !r.discard(l, r.sent()+uint64(len(kept))) {
				continue
			}
			l = blank
		}
		kept = append(kept, l)
	}
	clear(r.waiting[len(kept):])
	r.waiting, r.recalled = kept, false
}

// discard forgets a recalled letter, and says whether a blank must take its place.
func (r *route) discard(l npl.Letter, number uint64) bool {
	fixed := number < r.saved
	if fixed {
		r.account(blank.To, Cost(blank))
		r.blanked = append(r.blanked, number)
	}
	r.account(l.To, -Cost(l))
	return fixed
}
