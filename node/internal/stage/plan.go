package stage

import "github.com/go-gl/mathgl/mgl64"

// origin says which top level made a thing. It is zero if none did.
type origin struct {
	file string
	// ordinal counts, from 1, the unnamed things that the file makes. It is 0 for a named one.
	ordinal int
}

// plan is what top levels have had to do with a thing. One that only activations have
// touched has none, and so costs nothing more.
type plan struct {
	origin
	// given is what top levels have set, and changed what activations have since.
	given, changed traits
	// place and turn are as top levels left them, which shows what the simulation has done.
	place mgl64.Vec3
	turn  mgl64.Quat
}

// plans is what top levels have made of the scene's objects.
type plans struct {
	of      map[*thing]*plan
	unnamed map[origin]*thing
	// counts are the unnamed things that each top level has made in its latest run.
	counts map[string]int
}

func newPlans() plans {
	return plans{of: map[*thing]*plan{}, unnamed: map[origin]*thing{}, counts: map[string]int{}}
}

// loading gives the file whose top level is running, if one is, and whether it must
// leave alone what play has changed.
func (s *Stage) loading() (file string, again bool) { return s.group.Loading() }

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
		p.changed, p.given = changed&lastingTraits, lastingTraits&^changed
	}
	return err
}

func (s *Stage) addPlan(t *thing, from origin) (*plan, error) {
	if err := s.scene.Reserve(planBytes); err != nil {
		return nil, err
	}
	p := &plan{origin: from}
	p.notePose(t, placeTrait|turnTrait)
	if s.plans.of[t] = p; from.ordinal > 0 {
		s.plans.unnamed[from] = t
	}
	return p, nil
}

// planFor gives a plan to a thing that no top level made, when one first changes it.
func (c call) planFor(t *thing) *plan {
	p := c.plans.of[t]
	if p == nil {
		var err error
		p, err = c.addPlan(t, origin{})
		c.must(err)
		p.changed = allTraits
	}
	return p
}

func (s *Stage) dropPlan(t *thing) {
	if p := s.plans.of[t]; p != nil {
		if s.plans.unnamed[p.origin] == t {
			delete(s.plans.unnamed, p.origin)
		}
		delete(s.plans.of, t)
		s.giveBack(planBytes)
	}
}

// nextOrigin is that of a thing which the running script is about to make.
func (s *Stage) nextOrigin(name string) origin {
	file, _ := s.loading()
	if file == "" || name != "" {
		return origin{file: file}
	}
	s.plans.counts[file]++
	return origin{file, s.plans.counts[file]}
}

func (p *plan) notePose(t *thing, what traits) {
	if what&(placeTrait|mountTrait) != 0 {
		p.place = t.object.Position()
	}
	if what&(turnTrait|mountTrait) != 0 {
		p.turn = t.object.Rotation()
	}
}

// drift is what the simulation has changed.
func (p *plan) drift(t *thing) (what traits) {
	if t.object.Position() != p.place {
		what |= placeTrait | walkTrait
	}
	if t.object.Rotation() != p.turn {
		what |= turnTrait
	}
	return what
}
