package commons

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/seat"
)

// Config describes a Commons.
type Config struct {
	Self seat.ID
	// Warden is the group that decides. It is empty for a player in a world that
	// has no other member, who then decides for itself.
	Warden string
	// Nick is what a player asks to be called.
	Nick string
	// Session tells this start of the member from its others.
	Session uint64
	// Saved is what a hosted group's Checkpoint has put, or nil if it makes none.
	Saved book.Records
	// Where gives the position of a player's avatar, if it is known here.
	Where func(node string) (mgl64.Vec3, bool)
	// Adjoin reports whether two points lie in the same or neighbouring locales.
	Adjoin func(a, b mgl64.Vec3) bool
	// Backlog is the bytes that are waiting to go to a member.
	Backlog func(seat.ID) int
	// Lockstep says that all members share a clock, which may leap, and lose no
	// message. Nothing then times out or needs a heartbeat.
	Lockstep bool
}

// Commons is one member's copy. It belongs to one goroutine.
type Commons struct {
	cfg Config
	now time.Duration

	links map[seat.ID]*link
	order []*link
	// Of ward and follow, the warden has the first and any other member the second.
	ward   *ward
	follow *follower

	roster roster
	tree   tree
	// rules are the grants, bans and mutes.
	rules  map[slot]change
	counts [kindCount]int
	clock  clock
	talk   talk
	post   post
	news   news

	book *book.Book
	// hosts are the hosted groups that a player has been linked with.
	hosts []string
	// holds has the players whom this hosted group has told not to move, and heldBy the
	// groups that have told this player so.
	holds, heldBy map[string]bool
	// lastNode is where the group last ran, if it has.
	lastNode string

	resuming, entered, leaving, held bool
	refusal                          string
}

// New fails if what was saved cannot be read.
func New(cfg Config) (*Commons, error) {
	c := &Commons{
		cfg: cfg, links: map[seat.ID]*link{}, rules: map[slot]change{}, tree: newTree(),
		roster: roster{members: map[string]*member{}}, post: post{parcels: map[seat.ID][]parcel{}},
		book: book.Open(cfg.Saved), holds: map[string]bool{}, heldBy: map[string]bool{},
	}
	if cfg.Saved == nil {
		c.takePart()
	} else if err := c.restore(); err != nil {
		return nil, err
	}
	if c.playing() {
		nick := newNames(nil).claim(cfg.Self.Node, cfg.Nick, nil)
		c.roster.members[cfg.Self.Node] = &member{Player: Player{cfg.Self.Node, nick}}
	}
	return c, nil
}

func (c *Commons) playing() bool { return !c.cfg.Self.Hosted() }

func (c *Commons) isSelf(node string) bool { return c.playing() && node == c.cfg.Self.Node }

// Advance tells the time to a commons that is used between ticks.
func (c *Commons) Advance(now time.Duration) { c.now = max(c.now, now) }

// Welcomed reports whether the warden has given the roster, the keys and the time,
// or has refused this member.
func (c *Commons) Welcomed() bool { return c.ward != nil || c.follow.welcomed || c.refusal != "" }

// Enter makes this player one of the world's, or with false only an onlooker, as it
// is at first.
func (c *Commons) Enter(in bool) {
	if !c.playing() || in == c.entered || c.leaving {
		return
	}
	c.entered = in
	if c.seatMember(c.roster.members[c.cfg.Self.Node], in); !in {
		c.held, c.talk.unsaid = false, nil
		clear(c.heldBy)
	}
}

// Leave says goodbye, in the last Flush.
func (c *Commons) Leave() { c.leaving = true }

// Refusal is why the warden has turned this player out, or "".
func (c *Commons) Refusal() string { return c.refusal }

// Busy reports whether Flush has work left, heartbeats aside.
func (c *Commons) Busy() bool {
	if c.news.busy() || len(c.talk.unsaid) > 0 && c.entered || c.post.reported > 0 {
		return true
	}
	for _, l := range c.order {
		if !l.out.empty() || len(l.waiting) > 0 || c.postDue(l) || c.ward != nil && c.owes(l) {
			return true
		}
	}
	return c.follow != nil && c.followerDue()
}
