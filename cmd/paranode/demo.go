package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/adventurer"
	"paranode/cmd/paranode/internal/realm"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/node"
)

const (
	demoPicture = "paranode-demo.png"
	// demoDir, in the home, has the saved game.
	demoDir  = "demo"
	demoNick = "Traveller"
	// tourPatience is many times the tour's length, for a busy machine.
	tourPatience = 3 * time.Minute
)

// demo is one run of that command.
type demo struct {
	*app
	show         playing
	share, fresh bool
	began        time.Time
	// realm and tourist are nil until the player has joined, and release gives up the saved game.
	realm   *realm.Realm
	tourist *adventurer.Bot
	release func()
	menu    meshMenu
	work    sync.WaitGroup
}

func (a *app) demoCommand() *cobra.Command {
	d := &demo{app: a, release: func() {}}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Play Parallel World, the built-in game, over a mesh on this machine",
		Long: `Starts a mesh on loopback, on which three nodes publish and host a village, the wilds
round it and a dungeon, and a fourth stands by. You and three bots play from nodes of
your own. F5 shows the nodes, and switches the village's host off and on.

The game is saved in the home, under ` + demoDir + `. While it runs, ` + "`paranode fork`" + ` can copy
its worlds by the links that it prints.

With no display it walks a short tour and saves a picture as ` + demoPicture + `.
That leaves the saved game alone. With --text it is played in the terminal.`,
		Example: "  paranode demo\n  paranode demo --share\n  paranode demo --headless --screenshot village.png",
		Args:    takes(),
		PreRunE: func(*cobra.Command, []string) error {
			if d.share && (a.local || a.noLAN) {
				return errors.New("--share is for the LAN: leave out --local and --no-lan")
			}
			return nil
		},
		RunE: a.does(func(ctx context.Context, _ []string) error { return d.run(ctx) }),
	}
	d.show.addFlags(cmd)
	cmd.Flags().BoolVar(&d.share, "share", false, "let friends on the LAN join")
	cmd.Flags().BoolVar(&d.fresh, "fresh", false, "delete the saved game, and start a new one")
	return cmd
}

func (d *demo) run(ctx context.Context) error {
	d.began, d.show.menu = time.Now(), d.menu.forWindow()
	d.out.Talking = d.show.text
	if err := d.show.tape.start(d.app); err != nil {
		return err
	}
	v := startVisit(ctx, time.Duration(d.show.length), d.show.tape.of(d.join))
	err := d.play(ctx, v)
	_, _ = v.end() // play has reported that
	err = d.show.tape.finish(err)
	if d.work.Wait(); d.realm != nil {
		err = errors.Join(err, d.realm.Close())
	}
	d.release()
	return err
}

// join falls back on a game that is not saved, since a demo should always start.
func (d *demo) join(ctx context.Context, options node.PlayOptions) (*node.Session, error) {
	options.Nick, options.Display, options.Print = cmp.Or(d.show.nick, demoNick), d.show.display(), func(line string) { d.out.Say("%s", line) }
	if d.show.text {
		options.Print, options.Talk.Show, options.Talk.Describe = d.showPrinted, d.showLine, true
	} else if !d.share && !d.fresh && (d.show.headless || !viewer.Available()) {
		return d.enter(ctx, "", options) // a tour has nothing to save
	}
	home, _, err := d.homeDir()
	if err == nil {
		var session *node.Session
		if session, err = d.resume(ctx, filepath.Join(home, demoDir), options); err == nil || ctx.Err() != nil {
			return session, err
		}
	}
	d.out.Say("This game will not be saved: %v", err)
	return d.enter(ctx, "", options)
}

func (d *demo) resume(ctx context.Context, dir string, options node.PlayOptions) (*node.Session, error) {
	release, err := realm.Claim(dir, d.fresh)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", dir, err)
	}
	d.release = release
	session, err := d.enter(ctx, dir, options)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("cannot take up the one in %s: %w: --fresh replaces it", dir, err)
	}
	return session, err
}

func (d *demo) enter(ctx context.Context, dir string, options node.PlayOptions) (*node.Session, error) {
	cfg := realm.Config{Dir: dir, LAN: d.share, Node: d.passingConfig()}
	cfg.Node.NoPortMapping = true // the LAN is as far as --share goes
	r, err := realm.Open(ctx, cfg)
	if err != nil {
		return nil, err
	}
	tourist, err := r.Join(ctx, options)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	d.realm, d.tourist = r, tourist
	session := tourist.Session()
	d.announce()
	d.work.Go(func() { d.menu.follow(ctx, r) })
	d.work.Go(func() {
		// The player's world has the processor first.
		if session.Loaded(ctx); ctx.Err() == nil {
			r.Populate()
		}
	})
	return session, nil
}

func (d *demo) announce() {
	d.out.Say("Three nodes have published a world each. To copy one while this runs:")
	for _, world := range realm.Worlds {
		d.out.Say("  paranode fork '%s' my-%s", d.realm.Link(world), world)
	}
	if link := d.realm.Link(realm.Worlds[0]); d.share {
		d.out.Report(struct {
			Link string `json:"link"`
		}{link}, fmt.Sprintf("A friend on this LAN finds the village with `paranode ls`, or joins with:\n  paranode play '%s'", link))
	}
}

func (d *demo) play(ctx context.Context, v *visit) error {
	if d.show.text {
		d.playText(v, &d.show.showing)
		return d.show.leave(ctx, v)
	}
	why := "No window was asked for"
	if !d.show.headless {
		why = "There is no display"
		if viewer.Available() {
			err := d.window(v, &d.show.showing, func() { d.out.Say("First frame after %.2f s.", time.Since(d.began).Seconds()) })
			if err == nil {
				return d.show.leave(ctx, v)
			}
			if !errors.Is(err, viewer.ErrNoDisplay) {
				return err
			}
			d.out.Fail(err)
		}
	}
	session, err := v.wait()
	if err != nil {
		return err
	}
	d.out.Say("%s, so the player walks a short tour.", why)
	touring, cancel := context.WithTimeout(v.playing, tourPatience)
	defer cancel()
	if wares, err := d.tourist.Tour(touring); err == nil {
		d.out.Say("The village's host offers:\n  %s", strings.Join(wares, "\n  "))
	} else if v.playing.Err() == nil {
		return fmt.Errorf("the tour did not finish: %w", err)
	}
	if d.share && d.show.length == 0 {
		d.out.Hint("Sharing until Ctrl-C.")
	}
	if d.share || d.show.length > 0 {
		<-v.playing.Done()
	}
	return d.savePicture(ctx, session)
}

func (d *demo) savePicture(ctx context.Context, session *node.Session) (err error) {
	show, places := &d.show, []string{cmp.Or(d.show.path, demoPicture)}
	if show.path == "" {
		places = append(places, filepath.Join(os.TempDir(), demoPicture)) // the current folder may be read-only
	}
	for _, show.path = range places {
		if err = show.saveLastView(ctx, session); err == nil {
			d.out.Report(struct {
				Screenshot string `json:"screenshot"`
			}{show.path}, "Saved a picture as "+show.path)
			break
		}
	}
	return err
}
