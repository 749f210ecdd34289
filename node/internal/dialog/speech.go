package dialog

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"paranode/node/internal/phrase"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage"
)

var errNoPlayer = errors.New("no other player here has that name: who lists them")

// others are the players but this one, in the order of their coming.
func (d *Dialog) others(st *stage.Stage) (players []Player) {
	self := d.cfg.Self
	for _, p := range st.Member().Commons.Players() {
		if p.Node != self {
			players = append(players, asPlayer(p))
		}
	}
	return players
}

// namesOf lets a player be named as they are shown, and by peer ID.
func namesOf(players []Player) (names []phrase.Names) {
	for _, p := range players {
		names = append(names, phrase.Names{Usual: []string{phrase.Plain(p.Nick), phrase.Nick(p.Nick)}, Whole: []string{p.Peer}})
	}
	return names
}

// findPlayer takes a list in which a player may appear under several names.
func findPlayer(players []Player, name string) (Player, error) {
	return onePlayer(players, phrase.Find(namesOf(players), name), name)
}

func onePlayer(players []Player, found []int, typed string) (Player, error) {
	var distinct []Player
	for _, i := range found {
		if !slices.ContainsFunc(distinct, func(p Player) bool { return p.Peer == players[i].Peer }) {
			distinct = append(distinct, players[i])
		}
	}
	switch len(distinct) {
	case 0:
		return Player{}, fmt.Errorf("cannot find %s: %w", quoted(typed), errNoPlayer)
	case 1:
		return distinct[0], nil
	}
	var choices []string
	for _, p := range distinct {
		choice := phrase.Nick(p.Nick)
		if slices.ContainsFunc(distinct[:min(len(distinct), maxChoices)], func(other Player) bool {
			return other != p && phrase.Fold(other.Nick) == phrase.Fold(p.Nick)
		}) {
			choice = p.Peer // which is a name too
		}
		choices = append(choices, choice)
	}
	return Player{}, ambiguous(choices)
}

// utter speaks to the player that choose gives, if any, and finishes when the line has
// gone out. A line may wait its turn, and the player hears its own when it is said.
func (d *Dialog) utter(manner commons.Manner, choose func(*stage.Stage) (to Player, text string, err error)) (finished until, err error) {
	err = d.onStage(func(st *stage.Stage) error {
		to, text, err := choose(st)
		if err != nil {
			return err
		}
		echoes, flushed, deadline := d.echoes.Load(), afterRounds(flushRounds), time.Now().Add(speechPatience)
		finished = func(st *stage.Stage) bool {
			return d.echoes.Load() > echoes && flushed(st) && !st.Delivering(to.Peer) || time.Now().After(deadline)
		}
		return st.Speak(manner, to.Peer, text)
	})
	return finished, err
}

func speak(manner commons.Manner) handler {
	return func(d *Dialog, text string) (until, error) {
		return d.utter(manner, func(*stage.Stage) (Player, string, error) { return Player{}, text, nil })
	}
}

func confide(manner commons.Manner) handler {
	return func(d *Dialog, line string) (until, error) {
		return d.utter(manner, func(st *stage.Stage) (Player, string, error) {
			players := d.others(st)
			found, text := phrase.Lead(namesOf(players), line)
			first, _ := phrase.Cut(line)
			to, err := onePlayer(players, found, first)
			if err == nil && text == "" {
				err = fmt.Errorf("there is nothing to say to %s: put it after the name", phrase.Nick(to.Nick))
			}
			return to, text, err
		})
	}
}

// reply goes by peer ID, and so never to someone who has since taken the nickname.
func reply(d *Dialog, text string) (until, error) {
	d.mu.Lock()
	to := d.correspondent
	d.mu.Unlock()
	if to.Peer == "" {
		return nil, errors.New("there is nobody to reply to: no whisper or tell has come")
	}
	return d.utter(commons.Tell, func(st *stage.Stage) (Player, string, error) {
		if _, here := st.Member().Commons.Player(to.Peer); !here {
			return to, "", fmt.Errorf("cannot reply: %s is not in this world now", phrase.Nick(to.Nick))
		}
		return to, text, nil
	})
}

func who(d *Dialog, _ string) (until, error) {
	return nil, d.onStage(func(st *stage.Stage) error {
		var lines []string
		for _, p := range st.Member().Commons.Players() {
			line := phrase.Nick(p.Nick)
			if ignored, is := d.ignoring(p.Node); is {
				line += " (" + standing(ignored) + ")"
			} else if p.Node == d.cfg.Self {
				line += " (you)"
			}
			lines = append(lines, line+" "+p.Node)
		}
		d.show(InfoLine, slices.Insert(firstOf(lines, maxWho), 0, fmt.Sprintf("Players here: %d", len(lines)))...)
		return nil
	})
}
