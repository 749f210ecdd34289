package replica

import (
	"errors"
	"slices"
	"time"

	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

const (
	// companyPeriod is how often the warden reviews a player's company.
	companyPeriod = time.Second
	// Two who have met count as nearer by companyStretch, so that they do not part at once.
	companyStretch = 1.25
	// Where there are too many to choose from they count as nearer by companyLoyalty
	// metres too, or each stroll would make and break links.
	companyLoyalty = 8.0
	// pairsPerTick rations the distances that the warden works out.
	pairsPerTick = 32768
)

// What a company record says.
const (
	companyReset = iota
	companyMeet
	companyPart
)

// circle is a player's place in the introductions.
type circle struct {
	spots    []spot
	met      []*link
	chosen   map[*link]bool // has an entry for each that it has met
	round    int64
	reviewAt time.Duration
	// gap is its distance from the player being reviewed, if visit is that review's.
	gap   float64
	visit int64
}

func (in *introductions) busy() bool { return in.spots != nil && (in.stale || in.moved || in.behind) }

// Company lists, in order, the players that the warden has said to link with.
func (t *Table) Company() []seat.ID { return slices.Clone(t.company) }

func (t *Table) hearCompany(l *link, r *wire.Reader) error {
	verb, player := r.Byte(), seat.Player(r.Text(maxName))
	if r.Err != nil || !l.peer.Hosted() {
		return errRole
	}
	if l.peer.Group != t.cfg.Warden {
		return nil // the two have different releases, for the moment
	}
	switch i, known := slices.BinarySearchFunc(t.company, player, seat.Compare); {
	case verb == companyReset:
		t.company = nil
	case verb == companyPart && known:
		t.company = slices.Delete(t.company, i, i+1)
	case verb != companyMeet || known || player == t.cfg.Self || player.Node == "":
	case len(t.company) >= 2*maxCompany:
		return errors.New("it introduces too many players")
	default:
		t.company = slices.Insert(t.company, i, player)
	}
	return nil
}

// introduce reviews the company of the players whose turn it is.
func (t *Table) introduce() {
	in := &t.warden
	if !t.isWarden() {
		return
	}
	period := companyPeriod
	if t.cfg.Lockstep || len(t.order) <= 16 {
		period = ringPeriod[0]
	}
	if age := t.now - in.at; in.spots == nil || in.stale || in.moved && age >= period/4 || age >= ringRefresh[1] {
		t.chart()
	}
	in.behind = false
	pairs, first := pairsPerTick, in.turn
	for k := range t.order {
		switch l := t.order[(first+k)%len(t.order)]; {
		case len(l.spots) == 0 || l.round == in.round:
		case t.now < l.reviewAt || pairs <= 0 || l.choked():
			in.behind = true
		default:
			pairs -= t.choose(l)
			l.round, l.reviewAt, in.turn = in.round, t.now+period, (first+k+1)%len(t.order)
		}
	}
}

// choose has a player meet its nearest, and part from those whom neither it nor
// they have chosen.
func (t *Table) choose(l *link) (pairs int) {
	near, pairs := t.neighbours(l)
	if len(near) > companySize {
		for _, other := range l.met {
			other.gap -= companyLoyalty
		}
		byDistance(near, func(other *link) float64 { return other.gap })
		near, pairs = near[:companySize], 8*pairs
	}
	l.startCircle(t)
	for _, other := range l.met {
		l.chosen[other] = false
	}
	for _, other := range near {
		if _, met := l.chosen[other]; met {
			l.chosen[other] = true
		}
	}
	for _, other := range slices.Clone(l.met) {
		if other.visit != t.warden.visit || !l.chosen[other] && !other.chosen[l] {
			t.part(l, other)
			t.part(other, l)
		}
	}
	for _, other := range near {
		if _, met := l.chosen[other]; !met && max(len(l.met), len(other.met)) < maxCompany && !other.choked() {
			other.startCircle(t)
			t.meet(l, other, true)
			t.meet(other, l, false)
		}
	}
	return pairs
}

// startCircle replaces whatever an earlier warden said.
func (l *link) startCircle(t *Table) {
	if l.chosen == nil {
		l.chosen = map[*link]bool{}
		l.post(recCompany, append(t.scratch(), companyReset).Text(""))
	}
}

func (t *Table) meet(l, other *link, chosen bool) {
	l.met, l.chosen[other] = append(l.met, other), chosen
	l.post(recCompany, append(t.scratch(), companyMeet).Text(other.peer.Node))
}

func (t *Table) part(l, other *link) {
	l.met = without(l.met, other)
	delete(l.chosen, other)
	l.post(recCompany, append(t.scratch(), companyPart).Text(other.peer.Node))
}

// dismiss parts a player whose link has ended from all others.
func (t *Table) dismiss(l *link) {
	for _, other := range l.met {
		t.part(other, l)
	}
	l.spots, t.warden.stale = nil, true
}
