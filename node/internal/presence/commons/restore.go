package commons

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/seat"
)

var errTooMany = errors.New("there are more than a world may have")

// restoration is what has been read and must wait for the rest, to be put in order.
type restoration struct {
	members  map[string]savedMember
	names    []binding
	requests []change
	weight   int
}

// restore takes the part that the group had when it saved, and then the one it has now.
func (c *Commons) restore() error {
	head, warden := savedHead{Warden: c.cfg.Warden}, c.cfg.Warden
	for key, value := range c.cfg.Saved {
		if key != headRecord {
			continue
		}
		var err error
		if head, err = readHead(value); err != nil {
			return fmt.Errorf("record %q: %w", key, err)
		}
	}
	c.cfg.Warden = cmp.Or(head.Warden, warden)
	c.book.Disown(headRecord)
	c.takePart()
	c.clock.resume(head, c.cfg.Self.Node, c.ward != nil)
	r := restoration{members: map[string]savedMember{}}
	for key, value := range c.cfg.Saved {
		if err := c.restoreRecord(&r, key, value); err != nil {
			return fmt.Errorf("record %.80q: %w", key, err)
		}
	}
	c.restoreRoster(r.members, head)
	if c.ward != nil {
		c.ward.names.restore(r.names)
	}
	slices.SortStableFunc(r.requests, func(a, b change) int { return cmp.Compare(a.Serial, b.Serial) })
	for _, ch := range r.requests {
		if err := c.request(ch); err != nil {
			return err
		}
	}
	c.SetWarden(warden)
	c.book.TouchKept()
	c.news, c.resuming, c.lastNode = news{}, true, head.Node
	return nil
}

func readHead(value []byte) (savedHead, error) {
	head, err := book.Decode[savedHead](value)
	most := latest.Microseconds()
	if err == nil && (head.Clock < 0 || head.Clock > most || head.Lead < -most || head.Lead > most || head.Visits > maxSerial) {
		err = errors.New("its time or its count of visits is impossible")
	}
	return head, err
}

// restoreRecord skips a later version's.
func (c *Commons) restoreRecord(r *restoration, key string, value []byte) error {
	switch prefix, name := splitKey(key); {
	case prefix == memberRecords:
		saved, err := book.Decode[savedMember](value)
		if r.members[name] = saved; len(r.members) > 3*maxMembers {
			return errTooMany
		}
		return cmp.Or(err, change{Kind: memberKind, Name: name}.check())
	case prefix == orderRecords:
		return c.restoreOrders(name, value)
	case c.ward == nil && prefix == requestRecords:
		ch, err := book.Decode[change](value)
		ch.Serial, _ = strconv.ParseUint(name, 16, 64)
		if r.weight += ch.weight(); r.weight > 2*maxHostOutbox {
			return errTooMany
		}
		if err != nil || !ch.Kind.known() || ch.Kind == memberKind && !ch.Bequest {
			return err
		}
		r.requests = append(r.requests, ch)
		return ch.check()
	case c.ward == nil:
	case prefix == nickRecords:
		b, err := book.Decode[binding](value)
		if r.names = append(r.names, b); len(r.names) > maxNames {
			return errTooMany
		}
		return cmp.Or(err, change{Kind: memberKind, Name: b.Node, Value: []byte(b.Nick)}.check())
	case prefix == hostRecords:
		saved, err := book.Decode[savedMember](value)
		if len(c.ward.hosts) >= maxMembers || name == "" || len(name) > MaxPath || !validNode(saved.Node) {
			return cmp.Or(err, errors.New("it names no hosted group, or too many"))
		}
		c.await(&visitor{seat: seat.ID{Node: saved.Node, Group: name}, session: saved.Session, done: saved.Done}, returnTime)
		return err
	case kindOf(prefix) != 0:
		return c.restoreChange(slot{kindOf(prefix), name}, value)
	}
	return nil
}

func (c *Commons) restoreChange(s slot, value []byte) error {
	saved, err := book.Decode[change](value)
	ch := change{Kind: s.kind, Name: s.name, Value: saved.Value, By: saved.By, Hosted: saved.Hosted}
	if err = cmp.Or(err, ch.check()); err != nil {
		return err
	}
	// A warden that was a follower began with its own waiting writes on top of a full copy.
	if c.decide(ch); c.tree.weight > 2*maxTree || c.counts[s.kind] > 2*maxRules {
		return errTooMany
	}
	return nil
}

func (c *Commons) restoreOrders(node string, value []byte) error {
	saved, err := book.Decode[savedOrders](value)
	switch {
	case err != nil:
		return err
	case !validNode(node) || slices.ContainsFunc(saved.Orders, func(o order) bool { return !o.sane() }):
		return errors.New("it names no player, or no place")
	case len(saved.Orders) > orderKinds || len(saved.Lines) > maxParcels || max(len(c.holds), len(c.post.parcels)) > 3*maxMembers:
		return errTooMany
	}
	if saved.Held {
		c.holds[node] = true
	}
	var parcels []parcel
	for _, o := range saved.Orders {
		parcels = append(parcels, parcel{order: o, id: o.ID, until: orderTime})
	}
	for _, l := range saved.Lines {
		parcels = append(parcels, parcel{line: line{Manner: Announce, Text: Clean(l.Text)}, id: l.ID, until: orderTime})
	}
	if slices.SortStableFunc(parcels, func(a, b parcel) int { return cmp.Compare(a.id, b.id) }); len(parcels) > 0 {
		c.post.parcels[seat.Player(node)] = parcels
	}
	return nil
}

// restoreRoster seats the members in the order of their coming, until they are heard of.
func (c *Commons) restoreRoster(members map[string]savedMember, head savedHead) {
	for _, node := range slices.SortedFunc(maps.Keys(members), func(a, b string) int {
		return cmp.Or(cmp.Compare(members[a].Visit, members[b].Visit), cmp.Compare(a, b))
	}) {
		saved := members[node]
		nick := shownNick(saved.Nick)
		c.showMember(change{Kind: memberKind, Name: node, Value: []byte(nick), Serial: saved.Visit})
		if in := saved.Visit != 0; c.ward != nil {
			c.await(&visitor{seat: seat.Player(node), nick: nick, in: in, wants: in, session: saved.Session, done: saved.Done}, returnTime)
		} else {
			c.suspect(node, returnTime)
		}
	}
	if c.ward != nil {
		c.ward.visits = head.Visits
	}
	maps.DeleteFunc(c.holds, func(node string, _ bool) bool { return !c.Admits(node) })
}
