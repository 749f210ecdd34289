package stage

import "github.com/go-gl/mathgl/mgl64"

// origin says which top level made a thing. It is zero if none did.
type origin struct {
	file string
	// ordinal tells the file's unnamed things apart. It is 0 for a named one.
	ordinal int
}

// Each breed is counted apart, so that one more tree does not renumber the characters.
const (
	meshBreed = iota
	characterBreed
	sceneBreed
	panelBreed // and one more for each kind of panel
	breeds     = 16
)

// marks say who has set what about a thing or a panel.
type marks struct {
	// given is what top levels have set in their latest run, and former what they had
	// before a reload that is under way. changed is what activations have set since.
	given, former, changed traits
}

func (m *marks) restart() { m.former, m.given = m.former|m.given, 0 }

// dropped is what top levels used to set, and nobody does now.
func (m *marks) dropped() traits { return m.former &^ m.given &^ m.changed }

// plan is what top levels have had to do with a thing. One that only activations have
// touched has none, and so costs nothing more.
type plan struct {
	origin
	marks
	// place and turn are as top levels left them, which shows what the simulation has done.
	// If it was seated they are in the frame of its mount.
	place  mgl64.Vec3
	turn   uint64
	seated bool
	// solid is as it was created.
	solid bool
	// controllers counts those that top levels have given it.
	controllers uint8
	// calls are the digests of the calls that would start something again.
	calls *[len(restartingCalls)]uint64
}

// plans is what top levels have made of the scene.
type plans struct {
	of map[*thing]*plan
	// counts are the unnamed ones of each breed that each top level has made in its latest run.
	counts map[origin]int
	// reloading says that top levels are running again. Only then are the unnamed indexed.
	reloading     bool
	unnamed       map[origin]*thing
	unnamedPanels map[origin]*panel
	// habits are where controllers had got to, if the reload has replaced them.
	habits map[*thing]habits
	// renamed is the reload's map, and unrename takes it back.
	renamed  map[string]string
	unrename []func()
	// formerImports are those of the release before.
	formerImports map[string]string
}

func newPlans() plans { return plans{of: map[*thing]*plan{}, counts: map[origin]int{}} }

// loading gives the file whose top level is running, if one is, and whether it must
// leave alone what play has changed. So must a file that a reload brings in.
func (s *Stage) loading() (file string, again bool) {
	file, again = s.group.Loading()
	return file, file != "" && (again || s.plans.reloading)
}

// originOf is zero for a thing that no top level made.
func (s *Stage) originOf(t *thing) origin {
	if p := s.plans.of[t]; p != nil {
		return p.origin
	}
	return origin{}
}

// recall says which top level made a thing and what play has changed about it, as
// originOf and changed gave them in an earlier start. The thing has its pose already.
func (s *Stage) recall(t *thing, from origin, changed traits) error {
	if from == (origin{}) {
		return nil
	}
	p, err := s.addPlan(t, from)
	if err == nil {
		// What the top level gave is not kept, so whatever it does not give again is reset.
		p.changed, p.given = changed&lastingTraits, lastingTraits
	}
	return err
}

func (s *Stage) addPlan(t *thing, from origin) (*plan, error) {
	if err := s.scene.Reserve(planBytes); err != nil {
		return nil, err
	}
	p := &plan{origin: from}
	p.notePose(t, mountTrait)
	s.plans.of[t] = p
	return p, nil
}

// planFor gives a plan to a thing that no top level made, when one first changes it.
func (c call) planFor(t *thing) *plan {
	p := c.plans.of[t]
	if p != nil {
		return p
	}
	p, err := c.addPlan(t, origin{})
	c.must(err)
	p.changed = lastingTraits | t.handled()
	return p
}

func (s *Stage) dropPlan(t *thing) {
	if s.plans.of[t] != nil {
		delete(s.plans.of, t)
		s.giveBack(planBytes)
	}
}

// nextOrigin is that of what the running script is about to make.
func (s *Stage) nextOrigin(name string, breed int) origin {
	file, _ := s.loading()
	if file == "" || name != "" {
		return origin{file: file}
	}
	s.plans.counts[origin{file, breed}]++
	return origin{file, s.plans.counts[origin{file, breed}]*breeds + breed}
}

// known is the thing that the running script has made before, of that name or origin.
func (c call) known(name string, from origin) *thing {
	if t := c.plans.unnamed[from]; t != nil && t.valid() {
		return t
	}
	return c.own(name)
}

// unclaimed reports whether the running top level made a thing in an earlier run and has
// yet to in this. It must not find such a one, or it might leave out the creation.
func (s *Stage) unclaimed(from origin, m *marks) bool {
	file, _ := s.loading()
	return file != "" && from.file == file && m.given&bodyTrait == 0
}

// pose is a thing's on its mount, or else in the scene.
func (t *thing) pose() (place mgl64.Vec3, turn uint64, seated bool) {
	place, q := t.object.Position(), t.object.Rotation()
	if seat := t.object.Seat(); seat.Mount != nil {
		place, q, seated = seat.Offset, seat.Rotation, true
	}
	return place, digestNumbers(q.W, q.V[0], q.V[1], q.V[2]), seated
}

func (p *plan) notePose(t *thing, what traits) {
	place, turn, seated := t.pose()
	if what&(placeTrait|mountTrait) != 0 {
		p.place = place
	}
	if what&(turnTrait|mountTrait) != 0 {
		p.turn = turn
	}
	if what&mountTrait != 0 {
		p.seated = seated
	}
}

// drift is what the simulation has changed. Being lifted out of the ground does not count.
func (p *plan) drift(t *thing) (what traits) {
	place, turn, seated := t.pose()
	if seated != p.seated {
		return mountTrait | placeTrait | turnTrait | walkTrait
	}
	if place[0] != p.place[0] || place[2] != p.place[2] || place[1] < p.place[1] || place[1] > p.place[1] && t.object.Gait().Flying {
		what |= placeTrait | walkTrait
	}
	if turn != p.turn {
		what |= turnTrait | walkTrait
	}
	return what
}
