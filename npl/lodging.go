package npl

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// ErrNoRoomForGuest is wrapped by NewGuest's error if closing others may help.
var ErrNoRoomForGuest = errors.New("no room for another guest")

// lodging is what a group's Guests share. Together they get less of a slice than
// one neuron, so that a crowd of them cannot hold up the rest.
type lodging struct {
	// guests are those that are open, and files the compiled and the coming: both
	// oldest first.
	guests []*Guest
	files  []*guestFile
	made   uint64
	// spent counts their instructions in this slice.
	spent  int64
	output allowance
	// wasFull says that a want of room has been logged.
	wasFull bool
}

func newLodging() lodging {
	return lodging{output: allowance{burst: lodgingOutputBurst, perSecond: lodgingOutputPerSecond}}
}

// NewGuest makes a guest of the file at an address that Locate gave, here or on
// another node. Its top level and then its function onstart run in the next slice,
// or when the file has come. The globals must be functions or values of an
// ObjectType. changed is called after each activation, and when the group closes
// the guest for a fault or for memory.
//
// Outside an activation an error is logged too, and a want of room only once.
func (g *Group) NewGuest(address string, globals []Field, changed func()) (*Guest, error) {
	l := &g.lodging
	file, err := g.roomFor(address)
	if err != nil {
		full := errors.Is(err, ErrNoRoomForGuest)
		if g.running.neuron == nil && (!full || !l.wasFull) {
			l.wasFull = l.wasFull || full
			g.notice("%.200q is not run: %v", address, err)
		}
		return nil, err
	}
	l.made++
	file.users++
	v := &Guest{
		guest: guest{name: file.name, memory: lodgerMemory},
		group: g, file: file, globals: globals, changed: changed, serial: l.made,
	}
	v.neuron = neuron{name: file.name, state: awake, guest: v}
	l.guests = append(l.guests, v)
	g.vm.Allocated(lodgerBytes)
	g.queueStart(v)
	return v, nil
}

func (g *Group) roomFor(address string) (*guestFile, error) {
	link, err := g.parseGuest(address, nil)
	if err != nil {
		return nil, err
	}
	if most := g.cfg.Limits.Memory / lodgingShare / lodgerBytes; int64(len(g.lodging.guests)) >= most {
		return nil, fmt.Errorf("%w: the group has reached its limit of %d", ErrNoRoomForGuest, most)
	}
	return g.guestFileAt(link)
}

func (g *Group) queueStart(v *Guest) { g.enqueue(job{to: &v.neuron, call: &callback{}}) }

func (l *lodging) remove(v *Guest) {
	at := slices.Index(l.guests, v)
	l.guests = slices.Delete(l.guests, at, at+1)
	v.file.users--
}

// bytes is what is reserved from the group's memory.
func (l *lodging) bytes() int64 {
	bytes := int64(len(l.guests)) * lodgerBytes
	for _, file := range l.files {
		if file.program != nil {
			bytes += file.program.Bytes
		}
	}
	return bytes
}

// evictGuests closes the newest until it has freed what is wanted, and gives how
// much that was.
func (g *Group) evictGuests(wanted int64) int64 {
	l := &g.lodging
	before := l.bytes()
	count := min(int(max(wanted, 0)/lodgerBytes)+1, len(l.guests))
	if count > 0 {
		g.fault(&Fault{Path: l.guests[len(l.guests)-1].name, Message: fmt.Sprintf(
			"the newest %d guests were closed: the group is over its memory limit of %d MiB", count, g.cfg.Limits.Memory>>20)})
	}
	for _, v := range slices.Clone(l.guests[len(l.guests)-count:]) {
		v.expel()
	}
	l.files = slices.DeleteFunc(l.files, (*guestFile).idle)
	return before - l.bytes()
}

func (g *Group) spendOnGuests(instructions int64) {
	g.lodging.spent += instructions
	g.work += instructions
}

func (g *Group) writeForGuest(to func(string), line string) bool {
	if !g.lodging.output.take(len(line)+lineBytes, g.now) {
		g.out.withheld++
		return false
	}
	if to != nil {
		to(line)
	}
	return true
}

// Locate spells the address of a script so that it means the same in every group
// of this namespace: as a path if it is here, and otherwise as a link. L is the
// thread that wrote it. It fetches nothing.
func (g *Group) Locate(L *lua.LState, address string) (string, error) {
	g.vm.Charge(L, lookupCost+int64(len(address)), 0)
	link, err := g.parseGuest(address, g.caller(L))
	switch {
	case err != nil:
		return "", err
	case link.Namespace == g.cfg.Namespace.ID:
		return g.cfg.Namespace.Script(g.ctx, link.Path)
	}
	return link.String(), nil
}

func (g *Group) parseGuest(address string, from *neuron) (Link, error) {
	addr, failed := g.parse(address, from)
	switch {
	case failed != nil:
		return Link{}, errors.New(failed.String())
	case addr.Node != "":
		return Link{}, errors.New("a guest runs here, so its address can have no nid")
	case !IsScript(addr.Path):
		return Link{}, fmt.Errorf("%.200q is no neuron: its name must end in .npl or .lua", addr.Path)
	}
	return Link{Namespace: addr.Namespace, Path: addr.Path}, nil
}
