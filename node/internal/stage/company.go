package stage

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// company is the stage's part in the commons.
type company struct {
	// Scripts have heard of the players in joined, and have yet to hear of the newcomers.
	joined    []commons.Player
	newcomers []newcomer
	// greeted are the neurons whose onjoin has heard of all in joined.
	greeted map[string]bool
	// deferred is what a group that is resuming has yet to hear. Scripts know of those
	// who are returning, whose mail waits for their avatars until returnBy.
	deferred  []commons.Event
	returning []string
	returnBy  time.Duration
	notes     []note
	// begun says that the player has entered, and so that its main neuron has run.
	begun bool
	// label is the nick that the avatar was last given to show.
	label string
	// mailDue is when a host stops holding each node's mail, and zero for one in joined.
	mailDue map[string]time.Duration
	// guessed is the latest time that a script was told, at guessedAt, if any was told
	// by this node's calendar.
	guessed, guessedAt time.Duration

	watches      map[string][]*keyWatch
	keyWatchType *lua.LTable
}

// common is the commons, told the time: a script can run long after the last tick.
func (s *Stage) common() *commons.Commons {
	c := s.member.Commons
	c.Advance(s.memberTime())
	return c
}

func (s *Stage) memberTime() time.Duration { return max(s.now, s.group.Now()) }

// hearCommons acts on what has happened in the commons since the last call.
func (s *Stage) hearCommons() {
	s.hearNews()
	s.labelAvatar()
	if !s.member.Resuming() {
		s.welcomeBack()
		s.greetNewcomers()
		s.admitMail()
	}
	s.sweepAllWatches()
}

// worldTime is the clock as scripts read it. Until the warden has answered, the best
// guess at its calendar is this node's. The commons does not guess, so that a wrong
// calendar does no harm unless a script has asked.
func (s *Stage) worldTime() time.Duration {
	c, now, cfg := &s.company, s.memberTime(), &s.cfg.Presence
	told := s.common().Tell(now)
	if !s.member.Commons.Welcomed() && !cfg.Lockstep && cfg.Start.Unix() > 0 {
		told = max(told, cfg.Start.Add(now).Sub(time.Unix(0, 0)))
	} else if c.guessed == 0 {
		return told
	}
	c.guessed, c.guessedAt = max(told, c.guessed+(now-c.guessedAt)/2), now
	return c.guessed
}

func (s *Stage) hearNews() {
	for _, e := range s.common().Events() {
		if !s.deferEvent(e) {
			s.hearEvent(e)
		}
	}
}

func (s *Stage) hearEvent(e commons.Event) {
	switch e.Kind {
	case commons.Joined:
		s.playerJoined(e.Player)
	case commons.Left:
		s.playerLeft(e.Player)
	case commons.Heard:
		s.hearLine(e.Line)
	case commons.KeySet:
		s.keyChanged(e.Key)
	case commons.Refused:
		if log := s.cfg.Presence.Log; log != nil {
			log("the world's host refused a change: " + e.Why)
		}
	case commons.Teleported:
		s.teleported(e)
	}
}

// labelAvatar shows the nick that the warden has given, unless a script has chosen
// something else.
func (s *Stage) labelAvatar() {
	old := s.company.label
	if !s.cfg.Player || old == "" {
		return
	}
	if nick := s.member.Commons.Nick(s.cfg.Owner); nick != old && nick != "" {
		if s.company.label = nick; s.player.valid() && s.player.object.Text() == old {
			s.player.object.SetText(nick)
			s.restyled(s.player)
		}
	}
}

func (s *Stage) teleported(e commons.Event) {
	if !s.player.valid() || !valid.Coordinates.Holds(e.To[0]) || !valid.Coordinates.Holds(e.To[1]) || !valid.Coordinates.Holds(e.To[2]) {
		return
	}
	avatar := s.player.object
	avatar.Detach()
	if avatar.SetPosition(e.To); e.Facing != nil && valid.Coordinates.Holds(*e.Facing) {
		avatar.SetFacing(*e.Facing)
	}
}

// restrain takes the walking out of the input of a player who may not move, and ends
// any walk that a script has begun for it.
func (s *Stage) restrain(in world.Input) world.Input {
	if !s.member.Commons.Movable() && s.player.valid() {
		in.Forward, in.Right, in.Up = 0, 0, 0
		s.player.object.Stop()
	}
	return in
}

// Banned reports whether the world has banned a node. Only a hosted group knows.
func (s *Stage) Banned(node string) bool { return s.member.Commons.Banned(node) }
