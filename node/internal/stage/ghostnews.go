package stage

import (
	"maps"
	"slices"

	"paranode/node/internal/presence/replica"
	"paranode/npl"
)

// ghostNews is the message of onappear and ondisappear.
func (s *Stage) ghostNews(t *thing) []npl.Field {
	news := []npl.Field{numberField("object", float64(t.object.ID())), textField("name", t.name()), textField("owner", s.ownerOf(t))}
	if node := s.playerOf(t); node != "" {
		news = append(news, textField("nid", node), textField("player", node))
	}
	return news
}

func (s *Stage) listenersChanged() bool {
	return !slices.EqualFunc(s.subscribers["onappear"], s.sharing.ghosts.listeners, func(l subscriber, neuron string) bool { return l.neuron == neuron })
}

// tellOfGhosts tells each neuron that has newly assigned onappear of the ghosts
// that are here already, oldest first.
func (s *Stage) tellOfGhosts() {
	g := &s.sharing.ghosts
	if !s.listenersChanged() {
		return
	}
	told, all := g.listeners, slices.SortedFunc(maps.Values(s.sharing.things), olderThing)
	g.listeners = nil
	for _, l := range s.subscribers["onappear"] {
		if g.listeners = append(g.listeners, l.neuron); slices.Contains(told, l.neuron) {
			continue
		}
		for _, t := range all {
			if t.shared().foreign && !s.isAwaited(t) || t.outside() {
				s.group.Fire(l.handler, append(s.ghostNews(t), textField("event", "onappear"))...)
			}
		}
	}
}

func (s *Stage) tellSpeeding(id replica.ID, t *thing) {
	if entity, known := s.member.Entities.Get(id); known && t != nil {
		s.proclaim("onspeeding", textField("nid", entity.Owner.Node), textField("player", entity.Owner.Node),
			numberField("object", float64(t.object.ID())))
	}
}
