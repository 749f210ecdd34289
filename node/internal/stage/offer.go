package stage

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"paranode/npl"
)

// Offer is a file that a world would like its player to have.
type Offer struct{ Name, Data string }

// offers stay until the player saves or discards them, so that a script cannot swap one
// for a file of another name while the player types.
type offers struct {
	waiting []pendingOffer
	// told is when the player last heard that one had been renewed.
	told time.Duration
}

type pendingOffer struct {
	Offer
	onSaved *npl.Handler
}

// offerName is of a file that is not hidden, is in no folder, and that no system runs when it is opened.
var offerName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _-]*\.(action|txt|lua|npl)$`)

// offerFile takes (name, data, handler).
func (c call) offerFile() int {
	if !c.cfg.Player {
		c.fail("only scripts on a player's node can offer a file: send the data to one")
	}
	const maxOfferName = 64
	name, data := c.arg(1, "name").ownText(maxOfferName), c.arg(2, "data").text(maxOfferBytes)
	c.group.Charge(c.L, requestCost+int64(len(data)/reworkBytes), 0)
	switch {
	case !offerName.MatchString(name):
		c.fail("name cannot be %q: use letters, digits, spaces, - and _, and end it in .action, .txt, .lua or .npl", name)
	case path.Ext(name) == ".action":
		c.arg(2, "data").soundReel()
	case !utf8.ValidString(data) || strings.ContainsFunc(data, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\r\n", r) }):
		c.fail("data must be plain text in UTF-8, unless it is an action")
	}
	o := &c.actions.offers
	at := slices.IndexFunc(o.waiting, func(p pendingOffer) bool { return p.Name == name })
	if at < 0 && len(o.waiting) == maxOffers {
		return c.truth(false)
	}
	offer := pendingOffer{Offer{name, strings.Clone(data)}, c.arg(3, "handler").handler()}
	if at < 0 {
		o.waiting = append(o.waiting, offer)
	} else {
		o.waiting[at].onSaved.Release()
		o.waiting[at] = offer
	}
	if c.cfg.Offered != nil && (at < 0 || c.now-o.told >= offerNoticeSpacing) {
		o.told = c.now
		c.cfg.Offered(offer.Offer)
	}
	return c.truth(true)
}

// Offers lists those that wait, oldest first.
func (s *Stage) Offers() (list []Offer) {
	for _, p := range s.actions.offers.waiting {
		list = append(list, p.Offer)
	}
	return list
}

// SettleOffer ends the offer of a name. The world learns that it was saved, but not where.
func (s *Stage) SettleOffer(name string, saved bool) {
	o := &s.actions.offers
	o.waiting = slices.DeleteFunc(o.waiting, func(p pendingOffer) bool {
		if p.Name != name {
			return false
		}
		if saved {
			s.group.Fire(p.onSaved, textField("event", "onsaved"), textField("name", name))
		}
		p.onSaved.Release()
		return true
	})
}
