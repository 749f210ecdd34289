package npl

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox/keep"
)

// saveMail saves the mail that the group has taken, or made, and not yet run or sent.
func (s *saver) saveMail() {
	g, before := s.g, s.jobs
	s.jobs = nil
	// The queue keeps its order, so its numbers rise.
	dropUpTo := func(number uint64) {
		for ; len(before) > 0 && before[0] <= number; before = before[1:] {
			if before[0] < number {
				s.records.Delete(numbered(jobKey, before[0]))
			}
		}
	}
	for i := range g.queue {
		j := &g.queue[i]
		if j.call == nil && j.msg == nil || j.call != nil && !j.call.answer {
			continue
		}
		if j.saved == 0 {
			s.lastJob++
			j.saved = s.lastJob
			s.records.Put(numbered(jobKey, j.saved), func(e *keep.Encoder) { s.encodeJob(e, j) })
		}
		dropUpTo(j.saved)
		s.jobs = append(s.jobs, j.saved)
	}
	dropUpTo(s.lastJob + 1)
	s.saveWaiting()
}

func (s *saver) encodeJob(e *keep.Encoder, j *job) {
	if j.call != nil {
		e.Flags(false)
		s.encodeLost(e, j.to, "NPL.ask", j.call.fn)
		return
	}
	size, err := codec.Measure(j.msg)
	if err != nil {
		e.Flags(false)
		s.encodeLost(e, j.to, "a message that a script has changed through input", nil)
		return
	}
	asked := j.asker.waiting() && j.asker.local == 0
	e.Flags(true, j.from != nil, j.outside, j.from != nil && j.from.stranger, asked)
	e.Text(j.to.path, j.source)
	e.Uint(j.to.root)
	if j.outside {
		encodeEndpoint(e, j.from.endpoint)
	}
	if asked {
		e.Text(j.asker.letter.To)
		e.Uint(j.asker.letter.Ask)
	}
	e.Bytes(codec.Encode(j.msg, size))
}

func encodeEndpoint(e *keep.Encoder, at Endpoint) { e.Text(at.Node, at.Namespace, at.Group) }

func decodeEndpoint(d *keep.Decoder) Endpoint { return Endpoint{d.Text(), d.Text(), d.Text()} }

func (l *loader) decodeJob(d *keep.Decoder) {
	var isMessage, stamped, stranger, asked bool
	var j job
	if d.Flags(&isMessage, &stamped, &j.outside, &stranger, &asked); !isMessage {
		l.lost = append(l.lost, d.Text())
		return
	}
	path := d.Text()
	j.source = d.Text()
	if j.to = l.byRoot[d.Uint()]; j.to == nil {
		j.to = &neuron{name: path, path: path, home: l.g.cfg.Namespace} // the reload finds its place
	}
	if j.outside {
		from := newOrigin(decodeEndpoint(d))
		from.stranger, j.from = stranger, &from
	} else if stamped {
		j.from = &l.g.self
	}
	if asked && j.outside {
		j.asker = &asker{endpoint: j.from.endpoint, letter: Letter{From: j.source, To: d.Text(), Ask: d.Uint()}}
	}
	msg, size, err := l.decodeMessage(d.Bytes())
	if err != nil {
		d.Fail("has no message")
	}
	j.msg, j.heavy = msg, size.Weight() >= heavyField
	l.jobs = append(l.jobs, j)
}

func (l *loader) decodeMessage(body []byte) (*lua.LTable, codec.Size, error) {
	msg, size, err := codec.Decode(body)
	if !l.reader.Charge(size.Weight() + 2*recordBytes) {
		err = l.reader.Err()
	}
	return msg, size, err
}

// saveWaiting saves the mail that is detained, or parked. There is seldom any.
func (s *saver) saveWaiting() {
	g, before := s.g, s.waiting
	s.waiting = nil
	put := func(key string, write func(*keep.Encoder)) {
		s.waiting = append(s.waiting, key)
		s.records.Put(key, write)
	}
	for i, p := range g.hall.parties {
		put(numbered(detainedKey, uint64(i)), func(e *keep.Encoder) {
			encodeEndpoint(e, p.from.Endpoint)
			e.Flags(p.from.Hosted)
			e.Uint(uint64(len(p.letters)))
			for _, l := range p.letters {
				encodeLetter(e, l)
			}
		})
	}
	for i, f := range g.foreign.waiting {
		put(numbered(parkedKey, uint64(i)), func(e *keep.Encoder) {
			// An ask that has run out of time was reported as not having run.
			parked := slices.DeleteFunc(slices.Clone(f.parked), func(p parkedLetter) bool {
				return p.letter.Ask != 0 && g.asks[p.letter.Ask] == nil
			})
			e.Text(f.id)
			e.Uint(uint64(len(parked)))
			for _, p := range parked {
				e.Text(p.to.text, p.to.path, p.to.to.Node)
				encodeLetter(e, Letter{From: p.letter.From, Body: p.letter.Body})
			}
		})
	}
	slices.Sort(s.waiting)
	for _, key := range before {
		if _, still := slices.BinarySearch(s.waiting, key); !still {
			s.records.Delete(key)
		}
	}
}

func encodeLetter(e *keep.Encoder, l Letter) {
	e.Uint(uint64(l.Kind), l.Ask)
	e.Text(l.To, l.From)
	e.Bytes(l.Body)
}

func (l *loader) decodeLetter(d *keep.Decoder) Letter {
	l.reader.Charge(recordBytes)
	return Letter{Kind: Kind(d.Count(int(Refusal))), Ask: d.Uint(), To: d.Text(), From: d.Text(), Body: []byte(d.Text())}
}

func (l *loader) decodeDetained(d *keep.Decoder) {
	p := &party{from: Sender{Endpoint: decodeEndpoint(d)}}
	d.Flags(&p.from.Hosted)
	for count := d.Count(maxDetained); count > 0 && d.OK(); count-- {
		p.letters = append(p.letters, l.decodeLetter(d))
	}
	l.parties = append(l.parties, p)
}

func (l *loader) decodeParked(d *keep.Decoder) {
	id := d.Text()
	for count := d.Count(maxParked); count > 0 && d.OK(); count-- {
		to := &target{text: d.Text(), path: d.Text(), pending: true, to: Endpoint{Node: d.Text(), Namespace: id}}
		letter := l.decodeLetter(d)
		l.parked = append(l.parked, parkedLetter{to, Letter{From: letter.From, Body: letter.Body}})
	}
}

// restoreWaiting hands the group the mail that was detained or parked.
func (l *loader) restoreWaiting() {
	g := l.g
	for _, p := range l.parties {
		for _, letter := range p.letters[g.Receive(p.from, p.letters):] {
			if letter.Kind == Message {
				g.cfg.Router.Send(p.from.Endpoint, letter.Refuse(Full))
			}
		}
	}
}

// restoreParked sends, or parks again, ahead of what the top levels have sent.
func (l *loader) restoreParked() {
	for _, p := range l.parked {
		if err := l.g.sendLetter(p.to, p.letter); err != nil {
			l.g.undelivered(p.letter, p.to.text, err.failure(), err.String())
		}
	}
}
