package stage

import (
	"cmp"
	"math"
	"slices"

	"paranode/world"
)

// Footprint is an object seen from above. Length is along its front.
type Footprint struct {
	// Name is a player's nickname, or the object's name.
	Name, Neuron             string
	Player, Character, Ghost bool
	X, Z, Facing             float64
	Length, Width            float64
	Color                    [3]float32
}

// SceneBytes is the scene's memory.
func (s *Stage) SceneBytes() int64 { return s.scene.Bytes() }

// Chart gives the players and then the objects that are nearest to a point, up to most in
// all, and counts the rest. It does not search the scene, whose work scripts pay for.
func (s *Stage) Chart(x, z float64, most int) (chart []Footprint, omitted int) {
	nicks := map[*thing]string{s.player: s.cfg.Nick}
	for _, p := range s.member.Commons.Players() {
		nicks[s.avatarOf(p.Node)] = p.Nick
	}
	type candidate struct {
		thing    *thing
		distance float64
	}
	var nearest []candidate
	count, horizon := 0, math.Inf(1)
	prune := func() {
		slices.SortFunc(nearest, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.thing.object.ID(), b.thing.object.ID()))
		})
		if len(nearest) > most {
			nearest, horizon = nearest[:most], nearest[most-1].distance
		}
	}
	for _, page := range s.byID {
		for _, t := range page {
			if t == nil || !t.valid() || !t.object.Entered() {
				continue
			}
			at := t.object.Position()
			dx, dz := at.X()-x, at.Z()-z
			distance := float64(dx*dx) + float64(dz*dz)
			if t.object.Kind() == world.Character {
				if _, playing := nicks[t]; playing {
					distance = -1
				}
			}
			if count++; distance <= horizon {
				if nearest = append(nearest, candidate{t, distance}); len(nearest) == 2*most {
					prune()
				}
			}
		}
	}
	prune()
	for _, c := range nearest {
		f := s.footprint(c.thing)
		if nick, playing := nicks[c.thing]; playing {
			f.Name, f.Player = cmp.Or(nick, f.Name), true
		}
		chart = append(chart, f)
	}
	return chart, count - len(chart)
}

func (s *Stage) footprint(t *thing) Footprint {
	o := t.object
	at, body, scale := o.Position(), o.Body(), o.Scale()
	f := Footprint{Name: t.name(), Character: body.Kind == world.Character, Ghost: o.Role() != world.Figure && !s.owns(t),
		X: at.X(), Z: at.Z(), Facing: o.Facing(), Length: body.Size.X(), Width: body.Size.Z(), Color: o.Color()}
	if f.Character {
		f.Length, f.Width = 2*body.Radius, 2*body.Radius
	}
	if f.Length, f.Width = f.Length*scale.X(), f.Width*scale.Z(); t.more != nil {
		f.Neuron = t.more.neuron
	}
	return f
}
