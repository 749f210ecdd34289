// Package succession decides which node hosts a group. Each node that may host it, or
// that has its state, runs a Machine: statuses and the time go in, and a Plan comes
// out. It does no I/O and has no clock. docs/hosting.md gives the rules.
//
// A pinned group is a baton: only its holder runs it, and a holder forgets it, durably,
// before the next hears of it. A roaming group has no quorum, since two friends must be
// able to keep a world up. So a partition forks it, and the hosts settle that when they
// meet again.
package succession

import "time"

const (
	// Beat is how often a status is sent, and a Machine wants the time.
	Beat = 500 * time.Millisecond
	// silence is five beats, and leaves half of a takeover's 5 s for the players.
	silence = 2500 * time.Millisecond
	// foundingWait is how long a node with no state looks for one that has it.
	foundingWait = 10 * time.Second
	// homecoming is how long a preferred host must have stood by to get the group back,
	// so that one that comes and goes does not drag it along.
	homecoming = 30 * time.Second
	// rumourWait is how long a host gives a rival that it has only heard of. It doubles,
	// since they may be taking turns for the players who can reach both.
	rumourWait = 10 * time.Second

	// margin is far more seconds of use than a crash can keep from the standbys.
	margin = 10
	// maxUse is centuries, and leaves room to count on.
	maxUse = 1 << 40

	// MaxStandbys bounds the copies that a host uploads.
	MaxStandbys = 8
	// maxStrangers bounds the nodes that are heard only because anyone may host.
	maxStrangers = 64
	// keptMarks is how many checkpoints a standby can be behind and still be counted.
	keptMarks = 4096
)
