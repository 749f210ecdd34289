package stage

import (
	"slices"
	"time"

	"paranode/node/internal/presence/commons"
)

// A hosted group's checkpoints note what its scripts have been told of players, so that
// the next start tells them only the rest.
const (
	joinedNotes  = "joined/"  // by node, with the nick
	greetedNotes = "greeted/" // by neuron
)

// recallCompany is called once the member exists, before any script runs.
func (s *Stage) recallCompany() {
	c := &s.company
	c.greeted, c.label = map[string]bool{}, s.cfg.Nick
	if !s.member.Resuming() {
		return
	}
	for neuron := range s.member.Notes(greetedNotes) {
		c.greeted[neuron] = true
	}
	told := map[string]bool{}
	for node, nick := range s.member.Notes(joinedNotes) {
		if _, there := s.member.Commons.Player(node); !there {
			p := commons.Player{Node: node, Nick: commons.Clean(string(nick))}
			c.joined, c.deferred = append(c.joined, p), append(c.deferred, commons.Event{Kind: commons.Left, Player: p})
		}
		told[node] = true
	}
	for _, p := range s.member.Commons.Players() {
		if told[p.Node] {
			c.joined, c.returning = append(c.joined, p), append(c.returning, p.Node)
		} else {
			c.deferred = append(c.deferred, commons.Event{Kind: commons.Joined, Player: p})
		}
	}
}

// resumeCompany starts each tick. In the first, the scripts are there to hear what has
// happened since the checkpoint.
func (s *Stage) resumeCompany() {
	c := &s.company
	if s.fileNotes(); !s.member.Resuming() {
		return
	}
	s.member.Begin()
	c.returnBy = s.memberTime() + entryPatience
	for _, node := range c.returning {
		s.holdMail(node, c.returnBy)
	}
	for _, e := range c.deferred {
		s.hearEvent(e)
	}
	c.deferred = nil
}

// deferEvent keeps news of players from a group whose handlers may not be there yet.
func (s *Stage) deferEvent(e commons.Event) bool {
	waits := s.member.Resuming() && (e.Kind == commons.Joined || e.Kind == commons.Left || e.Kind == commons.Heard)
	if waits {
		s.company.deferred = append(s.company.deferred, e)
	}
	return waits
}

// welcomeBack lets in the mail of those whom scripts already know, once their avatars
// are back.
func (s *Stage) welcomeBack() {
	c := &s.company
	c.returning = slices.DeleteFunc(c.returning, func(node string) bool {
		if s.avatarOf(node) == nil && s.now < c.returnBy {
			return false
		}
		s.holdMail(node, 0)
		return true
	})
}

// note is something that scripts are about to be told, after the slice at a time.
type note struct {
	key   string
	value []byte
	at    time.Duration
}

func (s *Stage) note(key string, value []byte) {
	if s.cfg.Presence.Saved != nil {
		s.company.notes = append(s.company.notes, note{key, value, s.group.Now()})
	}
}

// fileNotes passes on those whose handlers have run. A checkpoint can come between an
// event and its slice, and keeps no events.
func (s *Stage) fileNotes() {
	c := &s.company
	if len(c.notes) == 0 {
		return
	}
	next, wanted := s.group.Next()
	idle := !wanted || next > s.group.Now()
	for ; len(c.notes) > 0 && (idle || c.notes[0].at < s.group.Now()); c.notes = c.notes[1:] {
		s.member.Note(c.notes[0].key, c.notes[0].value)
	}
}

// noteGreeted is for when neurons are renamed.
func (s *Stage) noteGreeted(greeted map[string]bool) {
	for neuron := range s.company.greeted {
		s.note(greetedNotes+neuron, nil)
	}
	for neuron := range greeted {
		s.note(greetedNotes+neuron, []byte{1})
	}
}
