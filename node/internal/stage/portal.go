package stage

// Journey is what a player's stage needs to lead to other worlds. The zero value
// leads nowhere.
type Journey struct{}

// ways are the stage's portals and neighbours.
type ways struct{}

var travelCalls, portalMethods = api{}, api{}

// portalOf is the link that a thing leads to, or "".
func (s *Stage) portalOf(t *thing) string { return "" }

// setPortal makes a thing lead where its maker said, or with "" nowhere. It needs no
// activation, and is called for every thing that is removed.
func (s *Stage) setPortal(t *thing, link string) {}

// tendWays looks, after the step, at where the player has come to, and decides
// whether it is present.
func (s *Stage) tendWays() { s.present = s.cfg.Player }
