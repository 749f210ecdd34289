package node

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/phrase"
	"paranode/npl"
	"paranode/world/ui"
)

// PlayOptions adjust Play.
type PlayOptions struct {
	// Nick is shown above the player's avatar.
	Nick string
	// Print takes each line that the world prints here, one call at a time.
	Print func(line string)
	// Progress follows the joining until Play returns, one call at a time.
	Progress func(Joining)
	// Display is what the interface is laid out on until Steer gives another.
	Display ui.Display
	// Sight, if above zero, brings every world's fog in to so many metres. A player that draws
	// no picture is then spared the land and the neighbouring worlds that it does not come near.
	Sight float64
	Talk  TalkOptions
	// Edit, unless empty, is the world's folder, which Develop is publishing. F4 then opens
	// the editor in that world, and its work is saved there.
	Edit string
}

// Phase is a step of joining, in words to show the player.
type Phase string

// The phases, in their order.
const (
	Resolving Phase = "Finding the world"
	Fetching  Phase = "Fetching scripts"
)

// Joining is how far Play has come. Its numbers are zero while Resolving.
type Joining struct {
	Phase Phase
	// Progress is of the scripts, which are all that Play waits for.
	assets.Progress
	// Size is the bytes of the whole release.
	Size int64
}

func (o *PlayOptions) report(j Joining) {
	if o.Progress != nil {
		o.Progress(j)
	}
}

// Play joins a world and starts its main neuron here. Assets arrive while it
// runs. ctx bounds only the joining.
func (n *Node) Play(ctx context.Context, link string, options PlayOptions) (*Session, error) {
	if len(options.Nick) > maxNick || strings.ContainsFunc(options.Nick, unicode.IsControl) {
		return nil, fmt.Errorf("bad nickname: it must be one line of at most %d bytes", maxNick)
	}
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	options.report(Joining{Phase: Resolving})
	parsed, err := npl.ParseLink(link)
	if err != nil {
		return nil, err
	}
	edition, err := n.catalog.OpenToPlay(n.chargedTo(ctx, parsed.Namespace), parsed)
	if err != nil {
		return nil, err
	}
	found, err := preparePlay(ctx, edition, nil, maxScriptBytes, func(p assets.Progress) {
		options.report(Joining{Fetching, p, edition.Release.Size()})
	})
	if err != nil {
		return nil, fmt.Errorf("cannot play %s: %w", edition.ID, err)
	}

	s := n.newSession(options)
	if err := s.openDialog(options.Talk); err != nil {
		s.Close()
		return nil, err
	}
	if err := s.setOut(found, parsed.At); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot play %s: %w", edition.ID, err)
	}
	s.work.Go(s.dialog.Attend)
	return s, nil
}

// open finds the release behind a link, and gives the link's path.
func (n *Node) open(ctx context.Context, text string) (*catalog.Edition, string, error) {
	link, err := npl.ParseLink(text)
	if err != nil {
		return nil, "", err
	}
	edition, err := n.catalog.Open(ctx, link)
	return edition, link.Path, err
}

// playable is a world whose scripts are here.
type playable struct {
	edition *catalog.Edition
	ns      *npl.Namespace
	main    string
}

// notFound is an error that other peers might cure.
type notFound struct{ error }

// findPlayable is what Play does first, for a player who is in another world meanwhile.
func (n *Node) findPlayable(ctx context.Context, link npl.Link, scriptLimit int64) (*playable, error) {
	ctx, cancel := context.WithTimeout(ctx, tripPatience)
	defer cancel()
	lookup, endLookup := context.WithTimeout(ctx, findPatience)
	defer endLookup()
	edition, err := n.catalog.OpenToPlay(n.chargedTo(lookup, link.Namespace), link)
	if err != nil {
		if lookup.Err() != nil {
			err = errors.New("no peer has it")
		}
		return nil, notFound{err}
	}
	found, err := preparePlay(ctx, edition, nil, scriptLimit, nil)
	if err != nil && ctx.Err() != nil {
		return nil, notFound{errors.New("its scripts did not arrive in time")}
	}
	if err != nil { // it may hold the world's own words
		return nil, fmt.Errorf("it cannot be played: %s", phrase.Quote(err.Error(), maxReason))
	}
	return found, nil
}

// preparePlay fetches an edition's scripts, and finds the one to start. Those that
// are the same in had, unless it is nil, are taken to be here.
func preparePlay(ctx context.Context, edition *catalog.Edition, had *assets.Release, scriptLimit int64, progress func(assets.Progress)) (p *playable, err error) {
	p = &playable{edition: edition}
	if p.ns, err = edition.Namespace(ctx); err != nil {
		return nil, err
	}
	if p.main, err = playerMain(ctx, p.ns, ""); err != nil {
		return nil, err
	}
	files, err := edition.Release.Files(ctx)
	if err != nil {
		return nil, err
	}
	var scripts int64
	for _, file := range files {
		if npl.IsScript(file.Path) {
			scripts += file.Size
		}
	}
	if scripts > scriptLimit {
		return nil, fmt.Errorf("its scripts are over the limit of %d MiB", scriptLimit>>20)
	}
	changed := edition.Release.Since(had)
	wanted := func(path string) bool { return npl.IsScript(path) && changed(path) }
	if err := edition.Release.Fetch(ctx, wanted, progress); err != nil {
		return nil, err
	}
	if err := p.ns.CheckScripts(ctx, []string{p.main}); err != nil {
		return p, err
	}
	edition.Visit()
	return p, nil
}

// playerMain gives the neuron at path, or the main one if path is empty.
func playerMain(ctx context.Context, ns *npl.Namespace, path string) (main string, err error) {
	if path == "" {
		main, err = ns.Main(ctx)
	} else {
		main, err = ns.Script(ctx, path)
	}
	if group := ns.Manifest.GroupOf(main); err == nil && group != npl.PlayerGroup {
		err = fmt.Errorf("%s is in the hosted group %q, so a player cannot start it: name one of the player's neurons", main, group)
	}
	return main, err
}

func oneAtATime(print func(string)) func(string) {
	if print == nil {
		return nil
	}
	var mu sync.Mutex
	return func(line string) {
		mu.Lock()
		defer mu.Unlock()
		print(line)
	}
}
