package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/node"
	"paranode/npl"
)

func (a *app) devCommand() *cobra.Command {
	var show playing
	var options node.DevelopOptions
	cmd := &cobra.Command{
		Use:   "dev DIR",
		Short: "Play a folder while you edit it",
		Long: `Publishes DIR and plays it, and publishes it again at every save. Hosts and
players switch to the new code with their state kept, and changed assets refresh.
A mistake is shown as path:line: message, and the old release runs on.
F4 in the window opens the editor, which saves its work as edits.npl.

Prints {"name", "release", "seq", "link"} at the start, and with --json for each
release. print goes to stdout. The folder gets a link and state of its own, unless
--live edits the world that publish has made.

If the default home is busy, the next free player home beside it is used. With
--live, the busy home's node then does the publishing.`,
		Example: "  paranode dev my-world\n  paranode dev my-world --live --headless",
		Args:    takes("DIR"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			n, err := a.readyToPlay(ctx, &show)
			if err != nil {
				return err
			}
			return errors.Join(a.develop(ctx, n, args[0], options, &show), n.Close())
		}),
	}
	show.addFlags(cmd)
	cmd.Flags().BoolVar(&options.Live, "live", false, "publish under the world's real link, to its players and with its state")
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "with --live, take over the link of another folder that has the same name")
	return cmd
}

// developer is a node, or the way to one.
type developer interface {
	Connect(ctx context.Context, peers []string) error
	Develop(ctx context.Context, dir string, options node.DevelopOptions) error
}

func (a *app) develop(ctx context.Context, n *node.Node, dir string, options node.DevelopOptions, show *playing) error {
	w := &workbench{out: a.out, node: n, patience: time.Duration(show.length), released: make(chan string, 1)}
	options.Report, show.edit = w.report, dir
	var publisher developer = n
	if home, _, err := a.homeDir(); err == nil && options.Live {
		publisher = node.Client{Home: home} // which has the key, whichever home the player has
	}
	if err := publisher.Connect(ctx, a.bootstrap); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error)
	go func() {
		err := publisher.Develop(ctx, dir, options)
		stop()
		ended <- err
	}()
	err := a.play(ctx, show, w.problem, w.join)
	stop()
	return cmp.Or(<-ended, err)
}

// workbench shows what comes of each save.
type workbench struct {
	out  *terminal.Output
	node *node.Node
	// patience, unless zero, is how long a folder has to become playable.
	patience time.Duration
	// released has the name, if there has been a release since it was last taken.
	released chan string
	// last belongs to report.
	last node.Publication

	mu      sync.Mutex
	mistake string
}

func (w *workbench) report(published node.Publication, err error) {
	if w.complain(err); err != nil {
		return
	}
	for _, skipped := range published.Skipped {
		if !slices.Contains(w.last.Skipped, skipped) {
			w.out.Say("Left out %s", skipped)
		}
	}
	shown := map[npl.Finding]bool{}
	for _, warning := range w.last.Warnings {
		shown[warning] = true
	}
	for _, warning := range published.Warnings {
		if !shown[warning] {
			w.out.Say("%s", oneLine(warning))
		}
	}
	if w.last.Seq == 0 || w.out.JSON && published.Seq != w.last.Seq {
		w.out.Result(published)
	}
	switch w.last.Seq {
	case 0:
		w.out.Hint("Every save is published. To join from another window:\n  paranode play '%s'", published.Link)
	case published.Seq:
		w.out.Say("The folder is release %d.", published.Seq)
	default:
		w.out.Say("Published release %d.", published.Seq)
	}
	w.last = published
	select {
	case w.released <- published.Name:
	default:
	}
}

// complain shows a mistake until it is called again.
func (w *workbench) complain(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.mistake = ""; err != nil {
		w.out.Fail(err)
		first, rest, _ := strings.Cut(err.Error(), "\n")
		if w.mistake = first; rest != "" {
			w.mistake = strings.TrimSuffix(first, ":") + " (more in the terminal)"
		}
	}
}

func (w *workbench) problem() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.mistake
}

// join plays the first release that can be played.
func (w *workbench) join(ctx context.Context, options node.PlayOptions) (*node.Session, error) {
	var tooLate <-chan time.Time
	if w.patience > 0 {
		tooLate = time.After(w.patience)
	}
	for {
		options.Progress(node.Joining{Phase: "Waiting for a release"})
		select {
		case name := <-w.released:
			session, err := w.node.Play(ctx, name, options)
			if err == nil || ctx.Err() != nil {
				return session, err
			}
			w.complain(err)
		case <-tooLate:
			if w.problem() != "" {
				return nil, errReported
			}
			tooLate = time.After(w.patience) // a large folder is still being read
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
