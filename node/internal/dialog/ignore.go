package dialog

import (
	"errors"
	"fmt"
	"slices"

	"paranode/node/internal/home"
	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
)

func (d *Dialog) ignoring(peer string) (home.Ignored, bool) {
	for _, ignored := range *d.ignored.Load() {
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
	return func(d *Dialog, name string) (until, error) {
		if name == "" {
			d.listIgnored()
			return nil, nil
		}
		var known []Player
		if err := d.onStage(func(st *stage.Stage) error { known = d.others(st); return nil }); err != nil {
			return nil, err
		}
		// Whoever has had the last word and left can still be blocked.
		d.mu.Lock()
		known = append(known, d.door.departed...)
		d.mu.Unlock()
		player, err := findPlayer(known, name)
		if err != nil {
			return nil, err
		}
		ignored := home.Ignored{Peer: player.Peer, Nick: player.Nick, Blocked: block}
		if err := d.shareIgnored(d.cfg.Home.Ignore(ignored)); err != nil {
			return nil, err
		}
		effect := "you hear only their whispers and tells"
		if block {
			effect = "you hear nothing from them"
		}
		d.show(InfoLine, fmt.Sprintf("%s is %s: %s, in any world.", phrase.Nick(player.Nick), standing(ignored), effect))
		return nil, nil
	}
}

// heed is unmute and unblock. A player is found by today's nickname or the saved one.
func heed(d *Dialog, name string) (until, error) {
	var known []Player
	err := d.onStage(func(st *stage.Stage) error {
		known = slices.DeleteFunc(d.others(st), func(p Player) bool { return !d.ignores(p.Peer) })
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, ignored := range *d.ignored.Load() {
		known = append(known, Player{ignored.Peer, ignored.Nick})
	}
	player, err := findPlayer(known, name)
	if errors.Is(err, errNoPlayer) {
		err = fmt.Errorf("nobody called %s is muted or blocked: mute lists those who are", quoted(name))
	}
	if err == nil {
		err = d.shareIgnored(d.cfg.Home.Heed(player.Peer))
	}
	if err == nil {
		d.show(InfoLine, fmt.Sprintf("You hear %s again.", phrase.Nick(player.Nick)))
	}
	return nil, err
}

func (d *Dialog) ignores(peer string) bool {
	_, ignored := d.ignoring(peer)
	return ignored
}

// SetIgnored replaces the list of who is muted or blocked.
func (d *Dialog) SetIgnored(list []home.Ignored) { d.ignored.Store(&list) }

// shareIgnored takes the outcome of saving a list.
func (d *Dialog) shareIgnored(list []home.Ignored, err error) error {
	if err == nil {
		d.SetIgnored(list)
		d.cfg.Saved(list)
	}
	return err
}

func (d *Dialog) listIgnored() {
	var lines []string
	for _, ignored := range slices.Backward(*d.ignored.Load()) {
		lines = append(lines, fmt.Sprintf("%s is %s: %s", phrase.Nick(ignored.Nick), standing(ignored), ignored.Peer))
	}
	if len(lines) == 0 {
		lines = []string{"Nobody is muted or blocked."}
	}
	d.show(InfoLine, firstOf(lines, maxWho)...)
}
