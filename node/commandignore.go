package node

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"paranode/node/internal/home"
	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
)

func (t *talk) ignoring(peer string) (home.Ignored, bool) {
	for _, ignored := range *t.ignored.Load() {
		if ignored.Peer == peer {
			return ignored, true
		}
	}
	return home.Ignored{}, false
}

func standing(ignored home.Ignored) string {
	if ignored.Blocked {
		return "blocked"
	}
	return "muted"
}

// ignore is mute, or with block that command.
func ignore(block bool) handler {
	return func(s *Session, name string) (until, error) {
		if name == "" {
			s.talk.listIgnored()
			return nil, nil
		}
		var known []Player
		if err := s.onStage(func(st *stage.Stage) error { known = s.talk.others(st); return nil }); err != nil {
			return nil, err
		}
		// Whoever has had the last word and left can still be blocked.
		s.talk.mu.Lock()
		known = append(known, s.talk.door.departed...)
		s.talk.mu.Unlock()
		player, err := findPlayer(known, name)
		if err != nil {
			return nil, err
		}
		ignored := home.Ignored{Peer: player.Peer, Nick: player.Nick, Blocked: block}
		if err := s.shareIgnored(s.talk.node.home.Ignore(ignored)); err != nil {
			return nil, err
		}
		effect := "you hear only their whispers and tells"
		if block {
			effect = "you hear nothing from them"
		}
		s.talk.show(InfoLine, fmt.Sprintf("%s is %s: %s, in any world.", phrase.Nick(player.Nick), standing(ignored), effect))
		return nil, nil
	}
}

// heed is unmute and unblock. A player is found by today's nickname or the saved one.
func heed(s *Session, name string) (until, error) {
	var known []Player
	err := s.onStage(func(st *stage.Stage) error {
		known = slices.DeleteFunc(s.talk.others(st), func(p Player) bool { return !s.talk.ignores(p.Peer) })
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, ignored := range *s.talk.ignored.Load() {
		known = append(known, Player{ignored.Peer, ignored.Nick})
	}
	player, err := findPlayer(known, name)
	if errors.Is(err, errNoPlayer) {
		err = fmt.Errorf("nobody called %s is muted or blocked: mute lists those who are", quoted(name))
	}
	if err == nil {
		err = s.shareIgnored(s.talk.node.home.Heed(player.Peer))
	}
	if err == nil {
		s.talk.show(InfoLine, fmt.Sprintf("You hear %s again.", phrase.Nick(player.Nick)))
	}
	return nil, err
}

func (t *talk) ignores(peer string) bool {
	_, ignored := t.ignoring(peer)
	return ignored
}

// shareIgnored gives a list that was just saved to all of the node's sessions.
func (s *Session) shareIgnored(list []home.Ignored, err error) error {
	if err != nil {
		return err
	}
	n := s.talk.node
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, session := range slices.AppendSeq([]*Session{s}, maps.Values(n.sessions)) {
		session.talk.ignored.Store(&list)
	}
	return nil
}

func (t *talk) listIgnored() {
	var lines []string
	for _, ignored := range slices.Backward(*t.ignored.Load()) {
		lines = append(lines, fmt.Sprintf("%s is %s: %s", phrase.Nick(ignored.Nick), standing(ignored), ignored.Peer))
	}
	if len(lines) == 0 {
		lines = []string{"Nobody is muted or blocked."}
	}
	t.show(InfoLine, firstOf(lines, maxWho)...)
}
