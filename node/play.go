package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/mail"
	"paranode/node/internal/stage"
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
	Talk    TalkOptions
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
	edition, _, err := n.open(ctx, link)
	if err != nil {
		return nil, err
	}
	ns, main, err := preparePlay(ctx, edition, func(p assets.Progress) {
		options.report(Joining{Fetching, p, edition.Release.Size()})
	})
	if err != nil {
		return nil, fmt.Errorf("cannot play %s: %w", edition.ID, err)
	}

	s := &Session{id: edition.ID, title: cmp.Or(ns.Manifest.Name, edition.ID), scope: n.newScope(oneAtATime(options.Print))}
	if err := s.startTalk(options.Talk); err != nil {
		s.scope.close()
		return nil, err
	}
	s.scope.onFault = func(text string) { s.notice.Store(&notice{text, time.Now()}) }
	s.scope.openGallery(edition)
	if err = s.scope.keepRelease(edition, ns); err == nil {
		s.player, err = s.scope.start(groupPlan{ns: ns, main: main, display: options.Display, stage: stage.Config{Player: true, Nick: options.Nick, Hear: s.hear}})
	}
	if err != nil {
		s.scope.close()
		if errors.Is(err, mail.ErrRunning) {
			err = errors.New("this node is playing it already: a second player needs a node of its own")
		}
		return nil, fmt.Errorf("cannot play %s: %w", edition.ID, err)
	}
	n.mu.Lock()
	n.sessions[s.id] = s
	n.mu.Unlock()
	if edition.Release.Size() <= maxMirrorBytes {
		s.scope.spawn(func() { s.mirror(edition) })
	}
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

// preparePlay fetches an edition's scripts, and finds the one to start.
func preparePlay(ctx context.Context, edition *catalog.Edition, progress func(assets.Progress)) (ns *npl.Namespace, main string, err error) {
	if ns, err = edition.Namespace(ctx); err != nil {
		return nil, "", err
	}
	if main, err = playerMain(ctx, ns, ""); err != nil {
		return nil, "", err
	}
	files, err := edition.Release.Files(ctx)
	if err != nil {
		return nil, "", err
	}
	var scripts int64
	for _, file := range files {
		if npl.IsScript(file.Path) {
			scripts += file.Size
		}
	}
	if scripts > maxScriptBytes {
		return nil, "", fmt.Errorf("its scripts are over the limit of %d MiB", maxScriptBytes>>20)
	}
	if err := edition.Release.Fetch(ctx, npl.IsScript, progress); err != nil {
		return nil, "", err
	}
	return ns, main, ns.CheckScripts(ctx, []string{main})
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
