package home

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
)

const (
	ignoredFile = "ignored.json"
	// MaxIgnored is far more than anyone mutes by hand, and keeps the file small.
	MaxIgnored = 4096
)

// ignoring makes changes to the file take turns.
var ignoring sync.Mutex

// Ignored is a player who is muted, or blocked.
type Ignored struct {
	Peer string `json:"peer"`
	// Nick is what they were called then.
	Nick    string `json:"nick"`
	Blocked bool   `json:"blocked,omitempty"`
}

type ignoredList struct {
	versioned
	Players []Ignored `json:"players"`
}

// Ignored lists them, oldest first.
func (h *Home) Ignored() ([]Ignored, error) {
	var list ignoredList
	path := filepath.Join(h.dir, ignoredFile)
	if err := read(path, &list); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(list.Players) > MaxIgnored {
		return nil, damaged(path, fmt.Errorf("it lists more than %d players", MaxIgnored))
	}
	return list.Players, nil
}

// Ignore adds a player, or replaces what was saved of them. It gives the new list.
func (h *Home) Ignore(player Ignored) ([]Ignored, error) {
	return h.replaceIgnored(player.Peer, player)
}

// Heed takes a player off the list, and gives the rest.
func (h *Home) Heed(peer string) ([]Ignored, error) { return h.replaceIgnored(peer) }

func (h *Home) replaceIgnored(peer string, with ...Ignored) ([]Ignored, error) {
	ignoring.Lock()
	defer ignoring.Unlock()
	players, err := h.Ignored()
	if err != nil {
		return nil, err
	}
	players = append(slices.DeleteFunc(players, func(p Ignored) bool { return p.Peer == peer }), with...)
	if len(players) > MaxIgnored {
		return nil, fmt.Errorf("%d players are muted or blocked already: unmute some first", MaxIgnored)
	}
	return players, write(filepath.Join(h.dir, ignoredFile), &ignoredList{Players: players}, true)
}
